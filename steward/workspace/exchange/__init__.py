"""Several stewards on one backlog: hand-outs, hand-ins, and the clashes between their answers."""

from steward.model.clashes import CHANGED_SINCE, DISAGREE
from steward.model.hand_outs import EVERYONE, HandOutLabel
from steward.store.team.hand_outs import HandOut, Holder
from steward.workspace.core.errors import HandOutError
from steward.workspace.exchange.answers import ItemAnswers, StewardAnswer
from steward.workspace.exchange.arrivals import Arrival
from steward.workspace.exchange.clashes import Answer, Clash
from steward.workspace.exchange.report import COUNTED, HandInReport
from steward.workspace.exchange.returned import is_hand_out
from steward.workspace.exchange.service import ErasureRequest
from steward.workspace.exchange.shares import Choice, HandOutPlan, Share, names_in

__all__ = [
    "CHANGED_SINCE",
    "COUNTED",
    "DISAGREE",
    "EVERYONE",
    "Answer",
    "Arrival",
    "Choice",
    "Clash",
    "ErasureRequest",
    "HandInReport",
    "HandOut",
    "HandOutError",
    "HandOutLabel",
    "HandOutPlan",
    "Holder",
    "ItemAnswers",
    "Share",
    "StewardAnswer",
    "is_hand_out",
    "names_in",
]
