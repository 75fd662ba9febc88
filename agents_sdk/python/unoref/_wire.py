"""The message classes of agent.proto.

They are made from its descriptor, agent.binpb, because generated code works with only some
versions of protobuf.
"""

from importlib import resources
from typing import Any

from google.protobuf import descriptor_pb2, message_factory

# These are read as bytes, which is the same on the wire. There are few different actions, so each
# is decoded once, and most bots never look at the events.
_ENCODED = {"legal", "action", "events"}


def _load() -> dict[str, Any]:
    descriptor = resources.files(__package__).joinpath("agent.binpb").read_bytes()
    (file,) = descriptor_pb2.FileDescriptorSet.FromString(descriptor).file
    for message in file.message_type:
        for field in message.field:
            if field.name in _ENCODED:
                field.type = field.TYPE_BYTES
                field.ClearField("type_name")
    classes = message_factory.GetMessages([file])
    return {name.rpartition(".")[2]: message for name, message in classes.items()}


MESSAGES = _load()


def enum_name(message: Any, field: str) -> str:
    """The field's value as logs write it, such as "draw_two", or "" if it is unspecified."""
    values = message.DESCRIPTOR.fields_by_name[field].enum_type.values_by_number
    number = getattr(message, field)
    if number == 0 or number not in values:
        return ""
    prefix = values[0].name.removesuffix("UNSPECIFIED")
    return str(values[number].name.removeprefix(prefix).lower())


def enum_numbers(message: Any, fields: dict[str, Any]) -> dict[str, Any]:
    """The fields, with each name that `enum_name` gave as its number again."""
    numbers = dict(fields)
    for field, name in fields.items():
        if isinstance(name, str):
            enum = message.DESCRIPTOR.fields_by_name[field].enum_type
            prefix = enum.values_by_number[0].name.removesuffix("UNSPECIFIED")
            full_name = prefix + (name.upper() or "UNSPECIFIED")
            if full_name not in enum.values_by_name:
                raise ValueError(f"{name!r} is not a value of `{field}`")
            numbers[field] = enum.values_by_name[full_name].number
    return numbers
