"""The places in an open workspace: their order in the sidebar, and their keys."""

from steward.gui.screens.export.screen import ExportScreen
from steward.gui.screens.history.screen import HistoryScreen
from steward.gui.screens.overview.screen import OverviewScreen
from steward.gui.screens.records.screen import RecordsScreen
from steward.gui.screens.review.screen import ReviewScreen
from steward.gui.screens.rules.screen import RulesScreen
from steward.gui.screens.sources.screen import SourcesScreen
from steward.gui.screens.suppression.screen import SuppressionScreen

SCREENS = (
    OverviewScreen,
    SourcesScreen,
    ReviewScreen,
    RecordsScreen,
    SuppressionScreen,
    ExportScreen,
    RulesScreen,
    HistoryScreen,
)
BEHIND_MORE = (RulesScreen.title, HistoryScreen.title)
IN_A_HAND_OUT = (ReviewScreen.title, RecordsScreen.title, HistoryScreen.title)
FOLLOW_UP = "Follow-up queues"
SHORTCUTS = {
    OverviewScreen.title: "Ctrl+0",
    SourcesScreen.title: "Ctrl+1",
    ReviewScreen.title: "Ctrl+2",
    RecordsScreen.title: "Ctrl+3",
    SuppressionScreen.title: "Ctrl+4",
    RulesScreen.title: "Ctrl+5",
    ExportScreen.title: "Ctrl+6",
    HistoryScreen.title: "Ctrl+7",
    FOLLOW_UP: "Ctrl+8",
}
"""The key for each place that `WorkspacePage.go_to_title` knows."""
