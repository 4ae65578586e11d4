"""`[gaps]`: what counts as unexplained."""

from ripwire_py.config.patterns import matcher
from ripwire_py.config.schema import SettingError, Table

_FILLER = """
a accept accepted ack acked acknowledged all an and any are as asdf at bar be because but by check ci code comment debt
do done enough existing fine fix fixed fixme foo for gate given good hack i ignore ignored in intended intentional is it
its just known later leave legacy lgtm make misc n na necessary need needed needs no none not now of ok okay old on pass
please purpose reason refactor required see skip so soon suppress tbd tech technical temp temporary test that the this
tmp to todo up was we whatever why will wip wontfix works x xxx yes above below clean cleanup false positive design
"""


class Settings(Table):
    top: int = 10
    exclude: tuple[str, ...] = ()
    skip_folders: tuple[str, ...] = (".*", "node_modules", "vendor", "third_party", "site-packages")

    min_shared: int = 3
    bridge_links: int = 6
    index_links: int = 20
    code_share: float = 0.5
    min_co_changes: int = 3
    commit_files: int = 10

    hub_inbound: int = 8
    hub_words: int = 120
    code_hub_words: int = 3

    decision_key: str = "decision"
    decision_tag: str = "decision"
    records: tuple[str, ...] = ("adr/", "adrs/", "decisions/", "decision-records/", "adr-[0-9]*")
    not_records: tuple[str, ...] = ("readme.*", "index.*", "_index.*", "*template*")
    reason_headings: tuple[str, ...] = ("Rationale", "Why", "Because", "Reasoning")
    record_headings: tuple[str, ...] = ("Context", "Motivation", "Justification", "Decision Drivers", "Pros and Cons")
    reason_words: tuple[str, ...] = ("because",)
    ack_words: int = 2
    filler_words: tuple[str, ...] = tuple(sorted(_FILLER.split()))

    semantic: bool = True
    passage_words: int = 8
    max_passages: int = 20_000
    evidence_similarity: float = 0.35
    title_similarity: float = 0.25
    topic_similarity: float = 0.75
    topic_notes: int = 4
    centre_similarity: float = 0.55

    def validate(self) -> None:
        for patterns in (self.exclude, self.skip_folders, self.records, self.not_records):
            matcher(patterns)
        for name, least in (("min_shared", 1), ("min_co_changes", 1), ("hub_inbound", 1), ("topic_notes", 2)):
            if (value := getattr(self, name)) < least:
                raise SettingError(f"'gaps.{name}' is {value}. Make it {least} or more.")
        for name in ("code_share", "evidence_similarity", "title_similarity", "topic_similarity", "centre_similarity"):
            if (value := getattr(self, name)) > 1:
                raise SettingError(f"'gaps.{name}' is {value:g}. Make it a number from 0 to 1.")
