"""Homework: a variant for each student, what is handed out, and marking by naming the slip."""

from .assignment import MOST_STUDENTS, SUFFIX, Assignment, Key, Marking, Overrule, Student, Variant
from .assignment import open_assignment, save_assignment
from .brief import MOST_QUESTIONS, MOST_ROWS, TOLERANCES, Brief, Task, Tolerance
from .brief import usual_brief, usual_task, usual_wording
from .class_list import class_list_text, numbered_students, read_class_list
from .handing.moodle import moodle_file
from .handing.packs import data_file, feedback_zip, gradebook, keys_zip, sheets_zip
from .handing.sheets import ABOUT_TOOLS, feedback_on, sheet_of, working_of
from .marking import OUTCOMES, Mark, Paper, commonest_slips, mark_class, mark_paper, mean_total
from .submissions import STUDENT, Submissions, read_submissions
from .variants import Setter, set_homework, with_students
from .population import Population
