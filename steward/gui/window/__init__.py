"""The main window, with its menus, sidebar and status bar."""

from steward.gui.window.main_window import MainWindow

__all__ = ["MainWindow"]
