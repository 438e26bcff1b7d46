import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimtree.compile import Located, Rejected, verify_quote
from claimtree.compile.verify.claims import Shown
from claimtree.compile.verify.verifier import Candidate, verify_all

SOURCE = (
    "Dr. Élise Marchand opened the “North” bridge in 1932 — a ﬁne day. It is not safe for heavy "
    "lorries, and the council increased the toll to $1,500. The **old** hos-\npital treated 412 "
    "patients with vitamin A before the war. It is illegal to park on the deck. Water froze at -5 "
    "degrees on three nights. Trade with Nigeria doubled. The pattern (a+)+$ matches [x]. "
    "The survey failed to find cracks."
)
CHINESE = (
    "王建国于1987年在杭州创办了云岭茶园，占地八十六公顷。茶园不使用农药，产量逐年增加。门票为40元。"
)


@pytest.mark.parametrize(
    ("quote", "match", "found"),
    [
        ("opened the “North” bridge", "exact", None),
        ("pattern (a+)+$ matches", "exact", None),
        ('OPENED  the\n"north" bridge', "normalized", "opened the “North” bridge"),
        ("in １９３２ - a fine day.", "normalized", "in 1932 — a ﬁne day."),
        (
            unicodedata.normalize("NFD", "Élise Marchand opened"),
            "normalized",
            "Élise Marchand opened",
        ),
        ("The old hospital trea\u00adted", "normalized", "The **old** hos-\npital treated"),
        ("not safe for heavy lorries.", "normalized", "not safe for heavy lorries"),
        ("...increased the toll…", "normalized", "increased the toll"),
        ("Elise Marchand opened North bridge", "fuzzy", "Élise Marchand opened the “North” bridge"),
        ("the cuoncil increased the toll", "fuzzy", "the council increased the toll"),
        ("It isn't safe for heavy lorries", "fuzzy", "It is not safe for heavy lorries"),
        ("at -5 degrees on 3 nights", "fuzzy", "at -5 degrees on three nights"),
        ("Marchand opened ... in 1932", "fuzzy", "Marchand opened the “North” bridge in 1932"),
        ("创办了云岭茶园", "exact", None),
        ("王建国于 １９８７ 年在杭州", "normalized", "王建国于1987年在杭州"),
        ("云岭茶园,占地八十六公顷.", "normalized", "云岭茶园，占地八十六公顷。"),
        ("在杭州创办云岭茶园", "fuzzy", "在杭州创办了云岭茶园"),
        ("云岭茶园，占地86公顷", "fuzzy", "云岭茶园，占地八十六公顷"),
        ("王建国于……创办了云岭茶园", "fuzzy", "王建国于1987年在杭州创办了云岭茶园"),
    ],
)
def test_a_true_quote_is_located_in_the_source(quote, match, found):
    source = f"{SOURCE}\n{CHINESE}"
    verdict = verify_quote(source, quote)
    assert isinstance(verdict, Located), verdict
    assert (verdict.match, source[verdict.start : verdict.end]) == (match, found or quote)


@pytest.mark.parametrize(
    ("quote", "reason"),
    [
        ("hospital treated 812 patients", "number_changed"),
        ("hospital treated patients with vitamin A", "number_changed"),
        ("12 patients with vitamin A", "number_changed"),
        ("increased the toll to $1", "number_changed"),
        ("increased the toll to €1,500", "number_changed"),
        ("Water froze at 5 degrees", "number_changed"),
        ("5 degrees on three nights", "number_changed"),
        ("degrees on four nights", "number_changed"),
        ("It is safe for heavy lorries", "negation_changed"),
        ("is safe for heavy lorries", "negation_changed"),
        ("It is ... safe for heavy lorries", "negation_changed"),
        ("the council never increased the toll", "negation_changed"),
        ("It is legal to park on the deck", "negation_changed"),
        ("legal to park on the deck", "negation_changed"),
        ("Élise Marchant opened the North bridge", "name_changed"),
        ("Trade with Niger", "name_changed"),
        ("the council decreased the toll", "word_changed"),
        ("with vitamin A after the war", "word_changed"),
        ("patients with vitamin before the war", "word_changed"),
        ("the council increased the toll by $1,500", "word_changed"),
        ("It is illegal to park on the deck. Fines are very high.", "padding"),
        ("The survey failed to find cracks in any pier", "padding"),
        ("heavy lorries ... Marchand opened", "not_found"),
        ("Penguins migrate across frozen oceans", "not_found"),
        ("pattern .* matches anything", "not_found"),
        ("of the", "too_short"),
        ("1932", "too_short"),
        ("", "too_short"),
        ("word " * 3000, "too_long"),
        ("王建国于1978年在杭州创办了", "number_changed"),
        ("十六公顷。茶园不使用农药", "number_changed"),
        ("茶园使用农药，产量逐年增加", "negation_changed"),
        ("李建国于1987年在杭州创办了", "word_changed"),
        ("茶园不使用农药，产量逐年减少", "word_changed"),
        ("茶园", "too_short"),
    ],
    ids=lambda value: value[:40],
)
def test_an_altered_quote_is_rejected_with_its_reason(quote, reason):
    verdict = verify_quote(f"{CHINESE}\n{SOURCE}", quote)
    assert isinstance(verdict, Rejected), verdict
    assert verdict.reason == reason


@pytest.mark.parametrize(
    ("claim", "quote", "reason"),
    [
        ("Marchand's North bridge cannot carry heavy lorries.", "not safe for heavy lorries", None),
        ("The bridge is unsafe for heavy lorries.", "not safe for heavy lorries", None),
        ("Water froze on 3 nights.", "on three nights", None),
        ("Nigerian trade doubled.", "Trade with Nigeria doubled", None),
        ("Engineers raised the toll to 1500 dollars.", "the toll to $1,500", None),
        ("The survey did not find cracks.", "failed to find cracks", None),
        ("The bridge is safe for heavy lorries.", "It is not safe for heavy", "claim_negation"),
        ("The bridge is safe for heavy lorries.", "safe for heavy lorries", "claim_negation"),
        ("It is legal to park on the deck.", "It is illegal to park on the deck", "claim_negation"),
        ("The hospital left 412 patients untreated.", "treated 412 patients", "claim_negation"),
        ("The hospital did not treat patients.", "treated 412 patients", "claim_negation"),
        ("The survey managed to find cracks.", "failed to find cracks", "claim_negation"),
        ("The hospital treated 413 patients.", "treated 412 patients", "claim_number"),
        ("The hospital treated 1932 patients.", "treated 412 patients", "claim_number"),
        ("Water froze on seven nights.", "Water froze at", "claim_number"),
        ("Okafor opened the bridge.", "opened the “North” bridge", "claim_name"),
        ("Trade with Ghana doubled.", "Trade with Nigeria doubled", "claim_name"),
        ("Trade with Marchand doubled.", "Trade with Nigeria doubled", "claim_name"),
        ("王建国的茶园占地86公顷。", "占地八十六公顷", None),
        ("云岭茶园没有使用农药。", "茶园不使用农药", None),
        ("云岭茶园使用农药。", "茶园不使用农药", "claim_negation"),
        ("云岭茶园的产量没有增加。", "产量逐年增加", "claim_negation"),
        ("茶园占地九十公顷。", "占地八十六公顷", "claim_number"),
        ("张伟创办了云岭茶园。", "创办了云岭茶园", "claim_name"),
    ],
)
def test_a_claim_is_checked_against_its_quote_and_source(claim, quote, reason):
    assert getattr(verify_quote(f"{SOURCE}\n{CHINESE}", quote, claim), "reason", None) == reason


@pytest.mark.parametrize(
    ("source", "quote", "claim", "accepted"),
    [
        ("It opened on Jan. 5, 2020.", "opened on Jan. 5", "It opened on January 5, 2020.", True),
        ("It opened on 2020-03-05.", "opened on 2020-03-05", "It opened on March 5, 2020.", True),
        ("It opened on 2020-03-05.", "opened on 2020-03-05", "It opened on June 5, 2020.", False),
        ("The paint is toxic to fish.", "paint is toxic", "The paint is non-toxic.", False),
        ("It holds 1 200 books in all.", "200 books in all", None, False),
        ("Few people attended the talk.", "A few people attended the talk", None, False),
    ],
)
def test_forms_that_look_alike(source, quote, claim, accepted):
    assert isinstance(verify_quote(source, quote, claim), Located) == accepted


def test_a_number_swapped_for_one_in_another_sentence_is_caught_only_in_its_place():
    quote = "treated 412 patients"
    assert isinstance(verify_quote(SOURCE, quote, "After 1932 it treated 412 patients."), Located)


REPEATED = (
    "The Tern is red. It seats 96 people. The Plover is blue. It seats 96 people. All is well."
)


def test_repeated_text_resolves_to_the_place_that_fits_the_claim():
    for boat, start in (("Tern", REPEATED.index("seats")), ("Plover", REPEATED.rindex("seats"))):
        assert verify_quote(REPEATED, "seats 96 people", f"The {boat} seats 96.").start == start


def test_repeated_text_resolves_to_the_place_between_its_neighbours():
    quotes = ["The Plover is blue", "seats 96 people", "The Tern is red", "seats 96 people"]
    verdicts = verify_all(REPEATED, [Candidate(q, q) for q in quotes], lambda _: Shown(REPEATED))
    assert [v.start for v in verdicts[1::2]] == [REPEATED.rindex("seats"), REPEATED.index("seats")]


def test_a_near_copy_with_another_number_does_not_hide_the_true_place():
    source = "Old: the monthly fee is 12 euros a month. New: a monthly fee is 15 euros a month."
    verdict = verify_quote(source, "the monthly fee is 15 euros a month")
    assert "15" in source[verdict.start : verdict.end]


TEXT = st.text(
    st.characters(codec="utf-8") | st.sampled_from(list("no 12.,-…*不三 Ab\n")), max_size=60
)


@given(TEXT, TEXT, TEXT, st.none() | TEXT, st.sampled_from([str, str.upper, lambda q: q[::2] + q]))
def test_any_text_gets_a_verdict_with_sound_offsets(before, middle, after, claim, change):
    source, quote = before + middle + after, change(middle)
    verdict = verify_quote(source, quote, claim)
    if isinstance(verdict, Located):
        assert 0 <= verdict.start < verdict.end <= len(source)
        assert verdict.match != "exact" or source[verdict.start : verdict.end] == quote.strip()
    else:
        assert verdict.detail


@given(st.integers(0, 10**9), st.integers(0, 10**9), st.sampled_from(["{}", "{:,}", "0.{}", "-{}"]))
def test_only_the_same_number_is_accepted(a, b, form):
    source, quote = (f"The harbour handled {form.format(n)} tonnes last year" for n in (a, b))
    assert isinstance(verify_quote(source, quote.lower()), Located) == (a == b)
