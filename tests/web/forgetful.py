"""A bot that lays the first card that it can, and never calls UNO."""

import dataclasses

import unoref

unoref.serve(lambda decision: dataclasses.replace(decision.legal[0], uno=False))
