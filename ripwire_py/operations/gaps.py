"""`gaps`: which note someone should write next. It advises and never gates."""

import os
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ripwire_py.errors import RipwireError
from ripwire_py.gaps import seal
from ripwire_py.gaps.acks import unreasoned
from ripwire_py.gaps.changes import changed_together
from ripwire_py.gaps.code import Code
from ripwire_py.gaps.explanations import paragraphs
from ripwire_py.gaps.found import CODE, DOCS, Gap, NotRun, Pair, Passage, Section
from ripwire_py.gaps.site import Site, plain_site, site_of
from ripwire_py.gaps.vault import Vault
from ripwire_py.gaps.words import count_words
from ripwire_py.git.process import GitError
from ripwire_py.git.repository import NotARepositoryError
from ripwire_py.index.paths import is_under
from ripwire_py.index.project import Project
from ripwire_py.ledger.file import read_ledger
from ripwire_py.operations.gaps_writing import Writing, comments_of, writing
from ripwire_py.operations.project import open_project
from ripwire_py.semantic import model
from ripwire_py.storage.files import rewrite

if TYPE_CHECKING:
    from ripwire_py.gaps.meaning import Meanings


class GapsRequest(NamedTuple):
    paths: tuple[str, ...] = ()
    top: int | None = None
    """How many of each section to keep, in place of the setting; 0 keeps all."""
    only: str | None = None
    """`docs` or `code`."""
    semantic: bool = True


class Gaps(NamedTuple):
    site: Site
    sections: list[Section]
    """Those that ran, empty ones included."""
    sizes: dict[str, int]
    """`notes` and `links` of the docs, `symbols` and `uses` of the code; for each graph that was read."""
    not_run: list[NotRun]
    warnings: list[str]


def gaps(project: Project, request: GapsRequest) -> Gaps:
    return _Survey(site_of(project), request).run()


def gaps_at(start: str, request: GapsRequest) -> Gaps:
    """From any folder, in git or not. A single folder that is not part of the start's repository is a start itself."""
    if len(request.paths) == 1 and (named := Path(start, request.paths[0]).resolve()).is_dir():
        site = _site(named)
        if site.project is None or site.project.repository.top != _top_of(Path(start).resolve()):
            return _Survey(site, request._replace(paths=(".",))).run()
    return _Survey(_site(Path(start).resolve()), request).run()


def _site(start: Path) -> Site:
    try:
        return site_of(open_project(start))
    except NotARepositoryError:
        return plain_site(start)


def _top_of(start: Path) -> Path | None:
    project = _site(start).project
    return project.repository.top if project else None


def write_report(site: Site, file: Path, report: str) -> None:
    def replace(old: str) -> str:
        if old.strip() and not seal.is_untouched(old):
            what = "was edited since it was written" if seal.is_report(old) else "exists and is not a gap report"
            raise RipwireError(
                f"{os.path.relpath(file)} {what}, so it was left alone. Give another --write, or delete it."
            )
        return seal.sealed(report)

    rewrite(file, replace, site.lock_folder)


class _Survey:
    def __init__(self, site: Site, request: GapsRequest) -> None:
        self._site = site
        self._request = request
        self._places = [site.place(spelling) for spelling in request.paths] or [""]
        self._result = Gaps(site, [], {}, [], [])
        self._code: Code | None = None
        self._written: Writing | None = None

    def run(self) -> Gaps:
        project, only = self._site.project, self._request.only
        if only != CODE:
            self._survey_docs()
        if only != DOCS and project:
            self._survey_code(project)
        elif only != DOCS:
            self._result.not_run.append(NotRun(CODE, "this folder is not in a git repository. Run `git init` in it."))
        if why := self._survey_meaning():
            self._result.not_run.extend(NotRun(name, why) for name in ("evidence", "topics"))
        return self._result._replace(warnings=list(dict.fromkeys(self._result.warnings)))

    @cached_property
    def _vault(self) -> Vault:
        """A file alone has no graph, so it is judged among all the notes."""
        only_folders = all((self._site.root / place).is_dir() for place in self._places)
        return Vault(self._site, self._places if only_folders else [""])

    def _add(self, name: str, graph: str, title: str, found: Sequence[Gap]) -> None:
        wanted = [gap for gap in found if any(map(self._is_wanted, gap.subjects))]
        top = self._site.settings.top if self._request.top is None else self._request.top
        self._result.sections.append(Section(name, graph, title, wanted[: top or None], len(wanted)))

    def _is_wanted(self, subject: str) -> bool:
        return any(is_under(subject.partition("::")[0], place) for place in self._places)

    def _survey_docs(self) -> None:
        vault = self._vault
        self._result.sizes.update(notes=len(vault.links), links=sum(map(len, vault.links.values())))
        self._result.warnings.extend(vault.warnings)
        self._add("pairs", DOCS, "Notes that are linked together, with no note that connects them", vault.pairs())
        self._add("hubs", DOCS, "Notes that many link to, and that say little", vault.hubs())
        self._add("decisions", DOCS, "Decisions with no stated reason", vault.decisions())

    def _survey_code(self, project: Project) -> None:
        ledger, written = read_ledger(project), writing(self._site, project)
        self._written, self._code = written, Code(project, written.texts, partial(comments_of, project.worktree))
        code = self._code
        self._result.warnings.extend([*written.warnings, *map(str, ledger.malformed)])
        self._result.sizes.update(symbols=len(code.symbols), uses=sum(map(len, code.links.values())))
        self._add("pairs", CODE, "Symbols that are used together, with nothing that names both", code.used_together())
        self._survey_history(project, code)
        self._add("hubs", CODE, "Symbols that are much used, and hardly documented", code.hubs())
        self._add("decisions", CODE, "Acks whose reason says nothing", unreasoned(project, ledger.rows, written.notes))

    def _survey_history(self, project: Project, code: Code) -> None:
        try:
            pairs = changed_together(project, code)
        except GitError as error:
            self._result.not_run.append(NotRun("co-change", str(error)))
            return
        self._add("pairs", CODE, "Code that changes together, with nothing that names both", pairs)
        if project.repository.shallow:
            self._result.warnings.append(
                "this clone is shallow, so few changes were seen. Run `git fetch --unshallow`."
            )

    def _survey_meaning(self) -> str:
        """Why it could not be done, if so."""
        settings = self._site.settings
        if not (self._request.semantic and settings.semantic):
            return "they were not asked for." if settings.semantic else "'gaps.semantic' is false."
        if why := model.why_unavailable():
            return why
        passages = self._passages()
        if len(passages) > settings.max_passages:
            limit = f"the limit of {settings.max_passages}. Raise 'gaps.max_passages', or name a smaller folder"
            return f"{len(passages)} passages are over {limit} with --only docs."
        from ripwire_py.gaps.meaning import Meanings
        from ripwire_py.semantic.encoder import ModelError

        try:
            self._add_meaning(Meanings(self._site, passages))
        except ModelError as error:
            return str(error)
        return ""

    def _passages(self) -> list[Passage]:
        texts = self._vault.texts if self._request.only != CODE else {}
        written = self._written
        # The code's docs can only be evidence, and the first embedding of them all is slow.
        if written and any(s.gaps and (s.name, s.graph) == ("pairs", CODE) for s in self._result.sections):
            texts = texts | written.docs
        found = (passage for path, text in texts.items() for passage in paragraphs(path, text))
        long = (passage for passage in found if count_words(passage.text) >= self._site.settings.passage_words)
        return [*long, *(written.note_passages if written else ())]

    def _add_meaning(self, meanings: "Meanings") -> None:
        for section in (section for section in self._result.sections if section.name == "pairs"):
            pairs = (gap for gap in section.gaps if isinstance(gap, Pair))
            section.gaps[:] = [meanings.evidence(pair, [*map(self._gist, pair.subjects)]) for pair in pairs]
        if self._request.only != CODE:
            topics = meanings.topics(self._vault.texts)
            self._add("topics", DOCS, "Topics that many notes touch, with no note of their own", topics)

    def _gist(self, subject: str) -> str:
        """The first that is said of a note or a symbol."""
        if self._code and subject in self._code.symbols:
            return self._code.comments(self._code.symbols[subject]).partition("\n\n")[0]
        text = self._vault.texts.get(subject, "") if self._request.only != CODE else ""
        return next((passage.text for passage in paragraphs(subject, text)), "")
