"""A live room: its activities, its students' answers, and the rooms of one server."""

from .activity import Activity, Answer, Answers, is_simulated
from .guessing import Chase, GuessTheLine
from .hall import MOST_ROOMS, Hall, NoRoom
from .own_data import MOST_COLUMNS, BeTheData, Measurement
from .polls import MOST_OPTIONS, Poll
from .room import MOST_STUDENTS, Room, Round, SentView
from .samples import DrawASample
from .saving import ACTIVITIES, as_json, results_of
from .sentences import guesses_sentence, samples_sentence
from .sketch import stacked
