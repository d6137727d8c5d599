"""A form and its fields. A field is an argument of a public function, and so a flag of its command."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from banco.errors import InputError, quote, suggest
from banco.workbench.requests import Fields


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    hint: str = ""  # what holds while the field is empty, or an example
    type: Literal["text", "long", "card", "cards", "list", "flag", "choice"] = "text"
    choices: tuple[str, ...] = ()  # all that a choice may be, or suggestions for any other type
    needed: bool = False
    ticked: bool = False  # a flag that starts so
    rare: bool = False  # shown only on request

    def read(self, value: str | bool) -> object:
        text = str(value).strip()
        match self.type:
            case "flag":
                return bool(value)
            case "list":
                return [item.strip() for item in text.split(",") if item.strip()]
            case "choice" if value not in self.choices:
                raise InputError(f"{quote(text)} is not among the choices", suggest(text, self.choices), self.label)
        return text


@dataclass(frozen=True)
class Form:
    title: str
    about: str
    button: str
    fields: Sequence[Field]
    slow: bool = False  # if not, and if no field is needed, the page asks without waiting for the button

    def arguments(self, filled: Fields) -> dict[str, Any]:
        fields = {field.name: field for field in self.fields}
        found: dict[str, Any] = {}
        for name, value in filled.items():
            if name not in fields:
                raise InputError(f"there is no field {quote(name)} here", suggest(name, fields))
            found[name] = fields[name].read(value)
        for field in self.fields:
            if field.needed and not found.get(field.name):
                raise InputError("this is empty", "Fill it in.", field.label)
        return {name: value for name, value in found.items() if value}


def flags(arguments: dict[str, Any]) -> Iterator[str]:
    for name, value in arguments.items():
        flag = f"--{name.replace('_', '-')}"
        for item in value if isinstance(value, list) else [value]:
            yield from [flag] if item is True else [flag, str(item)]
