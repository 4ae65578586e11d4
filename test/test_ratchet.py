"""An ack holds at its size, and the finding returns when it grows."""

from support import heavy


def test_a_finding_is_accepted_and_returns_when_it_grows(repo):
    repo.commit({"a.py": heavy(complexity=10)})
    repo.write("a.py", heavy(complexity=20))
    assert repo.spawn("check").code == 2
    assert repo.spawn("ack", "parse", "-m", "one branch for each record type").code == 0
    assert repo.spawn("check").code == 0
    repo.commit()
    repo.write("a.py", heavy(complexity=21))
    result = repo.spawn("check")
    assert result.code == 2
    assert "a.py:1  gate  parse: complexity 20 → 21 (bar 15); it outgrew its ack at 20" in result.out
