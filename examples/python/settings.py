"""Where leadshot is, and each call's deadline in seconds."""

import os

ADDRESS = os.environ.get("LEADSHOT_SERVER", "127.0.0.1:50051")
DEADLINE = float(os.environ.get("LEADSHOT_TIMEOUT", "1"))
