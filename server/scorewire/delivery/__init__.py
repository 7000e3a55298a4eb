"""Delivery to other systems: updates as webhooks, and alerts as notifications. Both are clients."""
