"""The report and the workbook, to download."""

from dataclasses import replace
from pathlib import PurePath

import banco
from banco.errors import InputError, quote, suggest
from banco.kinds import kind_of
from banco.present.report import SUFFIXES, render
from banco.workbench.jobs.forms import flags, form_of
from banco.workbench.jobs.views import Messages, command, file_name, load
from banco.workbench.requests import Keep


def keep(request: Keep) -> Messages:
    game, suffix = load(request.rules), request.suffix
    if suffix not in SUFFIXES:
        raise InputError(f"a report cannot be written as {quote(suffix)}", suggest(suffix, SUFFIXES))
    arguments = form_of(kind_of(game), "report").arguments(request.fields)
    report = banco.report(game, **arguments)
    # A report ends with the command that writes it again. Without a file, that is the command for a page.
    report = replace(report, command=report.command.removesuffix(".html") + suffix)
    name = PurePath(file_name(request.rules)).stem + suffix
    line = command("report", game, [*flags(arguments), "-o", name])
    yield {"answer": {"name": name, "content": render(report, suffix), "command": line}}
