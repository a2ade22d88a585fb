class StartError(Exception):
    """The instance cannot start or go on. The message gives the cause and the next step."""
