"""Making each system's icon from the one drawing."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

_SIZE = 1024
_MACOS_MARGIN = 100


def write_icons(drawing: Path, folder: Path) -> None:
    """Write steward.ico for Windows, steward.icns for macOS and steward.png for Linux."""
    full = _drawn(drawing, 0)
    full.save(folder / "steward.ico")
    full.resize((256, 256), Image.Resampling.LANCZOS).save(folder / "steward.png")
    _drawn(drawing, _MACOS_MARGIN).save(folder / "steward.icns")


def _drawn(drawing: Path, margin: int) -> Image.Image:
    image = QImage(_SIZE, _SIZE, QImage.Format.Format_RGBA8888)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(drawing)).render(painter, QRectF(margin, margin, _SIZE - 2 * margin, _SIZE - 2 * margin))
    return Image.frombytes("RGBA", (_SIZE, _SIZE), bytes(image.constBits()))
