"""Pretty printers for Warren's entities and terms. In gdb: source warren.py"""

from collections.abc import Iterator
from typing import Any

import gdb  # type: ignore[import]
import gdb.printing  # type: ignore[import]


def base_named(value: Any, prefix: str) -> Any:
    """The value as the class, or the base class, whose name starts so."""
    kind = value.type.strip_typedefs().unqualified()
    while not kind.name.startswith(prefix):
        kind = next(field.type for field in kind.fields() if field.is_base_class)
    # gdb 13 frees a value that is cast to its own type.
    return value.address.cast(kind.pointer()).dereference()


def instance_list(cell: Any) -> Any:
    return cell.cast(gdb.lookup_type("warren::detail::MultiList").pointer()).dereference()


def table_of(kind: Any) -> Any:
    """A component's TypeInfo, whose own code need not have been built for debugging."""
    address = gdb.parse_and_eval(f"&'warren::detail::Reflect<{kind}>::kInfo'")
    return address.cast(gdb.lookup_type("warren::TypeInfo").pointer()).dereference()


class EntityPrinter:
    def __init__(self, value: Any) -> None:
        self.bits = int(value["bits_"])

    def to_string(self) -> str:
        if self.bits == 0 or self.bits >> 63:
            return "null, until a lasting name is loaded" if self.bits > 1 << 63 else "null"
        slot, generation = self.bits & 0xFFFFFFFF, self.bits >> 32
        return f"#{slot}" if generation == 1 else f"#{slot}v{generation}"


class RequiredPrinter:
    def __init__(self, value: Any) -> None:
        self.term = base_named(value, "warren::Required<")

    def to_string(self) -> Any:
        cell, kind = self.term["cell_"], self.term.type.template_argument(0)
        if int(cell) == 0:
            return "absent"
        first = instance_list(cell)["data"] if table_of(kind)["multi"] else cell
        return first.cast(kind.pointer()).dereference()


class InstancesPrinter:
    def __init__(self, value: Any) -> None:
        instances = base_named(value, "warren::Instances<")
        self.kind = instances.type.template_argument(0)
        self.list = instance_list(instances["cell_"]) if int(instances["cell_"]) else None
        self.count = int(self.list["visible"]) if self.list is not None else 0

    def to_string(self) -> str:
        return f"{self.count} instances"

    def display_hint(self) -> str:
        return "array"

    def children(self) -> Iterator[tuple[str, Any]]:
        # A game's code seldom knows ComponentOps, whose first member this is.
        ops = table_of(self.kind)["layout"]["component"]
        stride = int(ops.cast(gdb.lookup_type("unsigned int").pointer()).dereference())
        for i in range(self.count):
            assert self.list is not None
            yield str(i), (self.list["data"] + i * stride).cast(self.kind.pointer()).dereference()


class BarePrinter:
    """For a term that holds no component."""

    def __init__(self, value: Any) -> None:
        self.name = str(value.type.strip_typedefs().unqualified())

    def to_string(self) -> str:
        return self.name


def printers() -> Any:
    found = gdb.printing.RegexpCollectionPrettyPrinter("warren")
    found.add_printer("Entity", "^warren::Entity$", EntityPrinter)
    found.add_printer("Required", "^warren::(Required|Changed|Computed)<.*>$", RequiredPrinter)
    found.add_printer("Optional", "^warren::Optional<.*>$", lambda of: RequiredPrinter(of["term_"]))
    found.add_printer("Instances", "^warren::(Instances|Many)<(?!.*From(Children|Referrers))",
                      InstancesPrinter)
    found.add_printer("Bare", "^warren::(Random|Commands|EntityTree|TemplateData|EventManagerHandle"
                      "|(Lookup|Service|Query|Lingering|Many)<.*>)$", BarePrinter)
    return found


gdb.printing.register_pretty_printer(None, printers(), replace=True)
