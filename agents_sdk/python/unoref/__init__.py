"""Write a bot for the unoref UNO referee.

    import unoref

    unoref.serve(lambda decision: decision.legal[0])

`unoref.learning` turns decisions into NumPy arrays.
"""

from ._actions import Action, ActionKind, Answer
from ._cards import Card, Colour, Rank
from ._decision import Decision, Ending, Event, Prompt, Rules, View
from ._parameters import parameter
from ._players import Bot
from ._server import serve, serve_batch, serve_bots

__all__ = [
    "Action",
    "ActionKind",
    "Answer",
    "Bot",
    "Card",
    "Colour",
    "Decision",
    "Ending",
    "Event",
    "Prompt",
    "Rank",
    "Rules",
    "View",
    "parameter",
    "serve",
    "serve_batch",
    "serve_bots",
]
