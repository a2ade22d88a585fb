"""Prints the OpenAPI document, with no database: `python -m pmemdash.openapi`."""

import json
import sys

from pmemdash.app import create_app

if __name__ == "__main__":
    json.dump(create_app().openapi(), sys.stdout, indent=2)
