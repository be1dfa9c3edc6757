"""Light and dark colours, the font and the style sheet."""

import sys
from dataclasses import asdict, dataclass
from functools import cache, lru_cache
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontInfo, QPalette
from PySide6.QtWidgets import QApplication

from steward.support.data_files import resource_path

APPEARANCES = {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}
_SMALLEST_POINT_SIZE = 9.75
_USUAL_PIXELS, _STILL_FITTING_PIXELS = 13, 15


@dataclass(frozen=True)
class Colours:
    """The colours of one theme. The defaults are the light one."""

    window: str = "#f5f6f8"
    surface: str = "#ffffff"
    border: str = "#dfe3e8"
    line: str = "#eceef1"
    control: str = "#c8ced8"
    text: str = "#1b2230"
    muted: str = "#5c6778"
    faint: str = "#8f98a6"
    accent: str = "#2a5fdb"
    accent_hover: str = "#2150bd"
    accent_text: str = "#2456cc"
    accent_soft: str = "#e7eefc"
    on_accent: str = "#ffffff"
    gold: str = "#fffbeb"
    gold_line: str = "#f0dca0"
    gold_text: str = "#7a6120"
    mark: str = "#ffe2b3"
    mark_line: str = "#d97706"
    evidence_for: str = "#1f8a6d"
    for_text: str = "#13694f"
    evidence_against: str = "#c9533f"
    danger: str = "#fdeeec"
    danger_text: str = "#9b2c1f"


LIGHT = Colours()
DARK = Colours(
    window="#15181e",
    surface="#1e222a",
    border="#323845",
    line="#2a2f3a",
    control="#485163",
    text="#e7eaf0",
    muted="#a3adbd",
    faint="#737d8e",
    accent="#356ae6",
    accent_hover="#4779ee",
    accent_text="#8fb2ff",
    accent_soft="#253352",
    gold="#2c281b",
    gold_line="#5a4e27",
    gold_text="#dcc27a",
    mark="#5c4114",
    mark_line="#f0a030",
    evidence_for="#3cb694",
    for_text="#6fd6b6",
    evidence_against="#e2725e",
    danger="#42231f",
    danger_text="#ffb4a8",
)


def colours() -> Colours:
    """Return the colours in use, for widgets that paint themselves."""
    return DARK if _is_dark() else LIGHT


def scaled(pixels: int) -> int:
    """Return a length that suits the usual font, made longer if the system's font is too large for it."""
    size = QFontInfo(QApplication.font()).pixelSize()
    return round(pixels * size / _USUAL_PIXELS) if size > _STILL_FITTING_PIXELS else pixels


@lru_cache(maxsize=64)
def font_like(font: QFont, scale: float = 1, bold: bool = False) -> QFont:
    """Return a scaled or bold font. Never alter it: it is shared, since Qt is slow to look up a typeface."""
    derived = QFont(font)
    derived.setPointSizeF(font.pointSizeF() * scale)
    derived.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return derived


def apply_theme(appearance: str) -> None:
    """Style the application for one of `APPEARANCES`."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = DARK if appearance == "dark" or (appearance != "light" and system_is_dark) else LIGHT
    font = _base_font()
    if not app.styleSheet():
        app.setStyle("Fusion")
        app.setFont(font)
    sizes = {"hero_size": 2.1, "title_size": 1.38, "lead_size": 1.08}
    sheet = Template(resource_path("style.qss").read_text("utf-8")).substitute(
        asdict(chosen) | {name: f"{font.pointSizeF() * scale:.1f}pt" for name, scale in sizes.items()},
        key_room=f"{scaled(19) + 15}px",
        key_room_in_focus=f"{scaled(19) + 14}px",
        icons=resource_path("icons").as_posix(),
    )
    if sheet != app.styleSheet():
        app.setPalette(_palette(chosen))
        _is_dark.cache_clear()
        app.setStyleSheet(sheet)


@cache
def _is_dark() -> bool:
    """Tell whether the dark theme is in use. This is cached, since every painted cell asks."""
    return QApplication.palette().window().color() == QColor(DARK.window)


def _base_font() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
    # Linux often falls back to DejaVu Sans, which is too wide for records side by side.
    if sys.platform.startswith("linux") and QFontDatabase.hasFamily("Inter"):
        font.setFamily("Inter")
    font.setPointSizeF(max(font.pointSizeF(), _SMALLEST_POINT_SIZE))
    return font


def _palette(chosen: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.surface), QColor(chosen.window))
    for each in (role.WindowText, role.Text, role.ButtonText, role.ToolTipText):
        palette.setColor(each, QColor(chosen.text))
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(chosen.faint))
    for each, colour in (
        (role.Base, chosen.surface),
        (role.AlternateBase, chosen.window),
        (role.ToolTipBase, chosen.surface),
        (role.PlaceholderText, chosen.muted),
        (role.Highlight, chosen.accent),
        (role.HighlightedText, chosen.on_accent),
        (role.Link, chosen.accent_text),
    ):
        palette.setColor(each, QColor(colour))
    return palette
