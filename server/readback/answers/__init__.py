"""One module a question. Each is imported on use, so that a command pays only for its own."""

from readback import catalog
from readback.history.view import History
from readback.model.answer import Answer


# fmt: off
def answer(history: History, query: catalog.Query) -> Answer:  # noqa: C901
    match query:
        case catalog.BriefingQuery():
            from readback.answers import briefing
            return briefing.answer(history, query)
        case catalog.SessionsQuery():
            from readback.answers import sessions
            return sessions.answer(history, query)
        case catalog.SearchQuery():
            from readback.answers import search
            return search.answer(history, query)
        case catalog.ReadQuery():
            from readback.answers import read
            return read.answer(history, query)
        case catalog.SummaryQuery():
            from readback.answers import summary
            return summary.answer(history, query)
        case catalog.FilesQuery():
            from readback.answers import files
            return files.answer(history, query)
        case catalog.CommandsQuery():
            from readback.answers import commands
            return commands.answer(history, query)
        case catalog.ShowQuery():
            from readback.answers import show
            return show.answer(history, query)
        case catalog.RecoverQuery():
            from readback.answers import recover
            return recover.answer(history, query)
        case catalog.WhyQuery():
            from readback.answers import why
            return why.answer(history, query)
        case catalog.FixQuery():
            from readback.answers import fix
            return fix.answer(history, query)
        case catalog.PatternsQuery():
            from readback.answers import patterns
            return patterns.answer(history, query)
        case catalog.ProjectsQuery():
            from readback.answers import projects
            return projects.answer(history, query)
        case catalog.ContextQuery():
            from readback.answers import context
            return context.answer(history, query)
        case catalog.UsageQuery():
            from readback.answers import usage
            return usage.answer(history, query)
        case catalog.StatusQuery():
            from readback.answers import status
            return status.answer(history)
        case catalog.SecretsQuery():
            from readback.answers import secrets
            return secrets.answer(history, query)
        case catalog.ResumeQuery():
            from readback.answers import resume
            return resume.answer(history, query)
        case catalog.ExportQuery():
            from readback.answers import export
            return export.answer(history, query)
        case catalog.NewSessionQuery():
            from readback.answers import reminders
            return reminders.for_new_session(history)
        case catalog.CompactionQuery():
            from readback.answers import reminders
            return reminders.after_compaction(history)
        case catalog.FailureQuery():
            from readback.answers import reminders
            return reminders.after_failure(history, query)
    raise NotImplementedError(query)
