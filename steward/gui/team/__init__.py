"""Handing out part of the queue, working in a hand-out, and handing it in."""
