"""The adapter for HubSpot's contacts and companies."""

from steward.remote.crm.hubspot.client import HubSpotClient

__all__ = ["HubSpotClient"]
