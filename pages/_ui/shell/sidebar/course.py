"""Choosing the course, and overruling any part of it."""

from core.courses import loss_words
from core.families import LINEAR, LOGISTIC, Family

from ...kit import show, widgets
from ...state import choices, course, settings


def choose_course(family: Family) -> None:
    offer = course.current()
    own = offer.overrulings
    widgets.heading("Course")
    widgets.select("Follow the symbols and numbers of", settings.COURSE)
    widgets.select("Symbols as in", offer.symbols)
    widgets.select("λ as in", own["lambda_as"])
    widgets.select("A penalty sits on", own["standardise"])
    widgets.segments("An SD divides by", own["ddof"])
    widgets.toggle("Penalise the intercept too", own["penalises_intercept"])
    loss = loss_words(choices.get(offer.loss))
    ridge = offer.convention.penalised_loss("ridge", LINEAR).words
    other = LOGISTIC if family.is_least_squares else family
    widgets.drawn(show.caption)(
        f"A linear model’s loss is J = {loss}, which Descent can change, and its ridge "
        f"minimises {ridge}. A {other.called} model’s is the mean {other.loss_title}."
    )
