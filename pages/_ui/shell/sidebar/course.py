"""Choosing the course, and overruling any part of it."""

from core.courses import loss_words
from core.families import LINEAR, LOGISTIC, Family

from ...kit import show, widgets
from ...state import choices, course, settings


def choose_course(family: Family) -> None:
    offer = course.current()
    is_own = any(
        name in offer.made for name in settings.COURSE.outdates.split() if name != "strength"
    )
    title = "Course" if offer.name == settings.COURSE.default else offer.course.title
    own = offer.overrulings
    with widgets.Door(f"{title} •" if is_own else title, "course"):
        widgets.segments("Follow the symbols and numbers of", settings.COURSE)
        with widgets.row():
            widgets.select("Symbols as in", offer.symbols, width=165)
            widgets.select("λ as in", own["lambda_as"], width=165)
        with widgets.row():
            widgets.segments("A penalty sits on", own["standardise"])
            widgets.segments("An SD divides by", own["ddof"])
        widgets.toggle("Penalise the intercept too", own["penalises_intercept"])
        loss = loss_words(choices.get(offer.loss))
        ridge = offer.convention.penalised_loss("ridge", LINEAR).words
        other = LOGISTIC if family.is_least_squares else family
        widgets.drawn(show.caption)(
            f"A linear model’s loss is J = {loss}, which Descent can change, and its ridge "
            f"minimises {ridge}. A {other.name} model’s is the mean {other.loss_title}."
        )
