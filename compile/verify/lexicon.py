"""Word lists, as token keys: lower case and without apostrophes."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


CONTRACTIONS = {
    **{
        f"{verb}nt": (verb, "not")
        for verb in _words(
            "are could did do does had has have is might must need should was were would"
        )
    },
    "cannot": ("can", "not"),
    "cant": ("can", "not"),
    "wont": ("will", "not"),
    "shant": ("shall", "not"),
    "aint": ("is", "not"),
}
NEGATORS = frozenset(CONTRACTIONS) | _words(
    """neither never no nobody none nor not nothing nowhere without
    nicht nichts nie niemals kein keine keinen keiner keinem ohne pas jamais aucun aucune sans
    nunca ningún ninguna não nem niet geen не нет ни никогда без
    不 没 沒 未 无 無 非 勿"""
)
# Words in which a negating character negates nothing.
FALSE_NEGATIONS = _words(
    """不仅 不僅 不但 不只 不止 不光 不过 不過 不断 不斷 不久 不少 不管 不论 不論 不错 不然
    不列 不得不 差不多 非常 非洲 非裔 非凡 南非 北非 东非 西非 中非 除非 无论 無論 无数
    無數 无线 無線 无疑 无锡 未来 未來 淹没 沉没 没收 没落 出没 埋没 不同"""
)
# Words that a paraphrase can put for a negation, or a negation for.
IMPLIED_NEGATORS = _words(
    """absence absent against avoid ban barely besides cease decline deny devoid except exclude
    exempt fail false few forbid free hardly ignore instead lack less little lose lost non omit
    only oppose outside prevent prohibit rarely rather refrain refuse reject scarcely seldom stop
    unless until yet zero bar least
    拒 禁 缺 否 免 乏 仅 只 失 难 停 止 避 零 才 少 低 别 莫 除 外"""
)
NEGATING_PREFIXES = ("a", "ab", "anti", "de", "dis", "il", "im", "in", "ir", "mis", "non", "un")
CLAUSE_OPENERS = _words("although because but though whereas which while who 但 却")

ARTICLES = _words("a an the 的")
# A quote may gain these at its ends, as when a fragment is dressed up as a sentence.
CONNECTIVES = ARTICLES | _words("also and however that 了 也 并 而")
# Words whose loss or gain inside a quote leaves its meaning alone.
DISPENSABLE = CONNECTIVES | _words(
    """actually are as at be been being for had has have in indeed is it its of on really so then
    therefore thus to very was were which who with
    地 得 着 之 还 又 就 则 且 其 所 是 在 于 和 与 及 个 们 已 了 中 都"""
)
INTERCHANGEABLE = [
    _words(group)
    for group in (
        "a an the this these that those",
        "that which who whom",
        "in on at upon",
        "is are",
        "was were",
        "has have",
        "and &",
        "% percent",
        "among amongst",
        "while whilst",
        "的 地 得 之",
        "和 与 及",
        "在 于",
        "是 为",
    )
]
FUNCTION_WORDS = DISPENSABLE | _words(
    """about after all any because before between both but by can could did do does during each
    from he her here him his how i if into may me might more most must my one or other our out over
    shall she should some such than their them there these they this those through under up us we
    what when where while whom whose why will would you your
    这 那 为 把 被 对 从 以 将 会 有 他 她 它"""
)

# Real words one keystroke apart, which must not pass for each other's misspelling.
CONFUSABLE = [
    _words(group)
    for group in """absorb adsorb, absorption adsorption, advice advise, alter altar, angel
        angle, board broad, bought brought, causal casual, complement compliment,
        complete compete, confirm conform, contact contract, county country, dairy
        diary, defer deter, desert dessert, expect except, expert export, fiend
        friend, filed field, fired fried, first fist, insure injure, interval
        internal, later latter, least last, liter litter, lose loose, marital
        martial, moral mortal morale, patent patient parent, personal personnel,
        precede proceed, quiet quite, raise rise, resign reign, sacred scared,
        statue statute, trail trial, united untied, winner winter, woman women,
        worse worst, worth worst""".split(",")
]
CONFUSABLE_PARTS = [
    ("micro", "macro"),
    ("inter", "inner"),
    ("pre", "pro"),
    ("ate", "ite"),
    ("ide", "ite"),
    ("ane", "ene"),
    ("er", "ee"),
]

# Names of peoples that no ending leads back to their country.
DEMONYMS = {
    "french": "france", "dutch": "netherlands", "spanish": "spain", "polish": "poland",
    "swiss": "switzerland", "greek": "greece", "irish": "ireland", "scottish": "scotland",
    "welsh": "wales", "danish": "denmark", "finnish": "finland", "norwegian": "norway",
    "swedish": "sweden", "portuguese": "portugal", "belgian": "belgium", "mexican": "mexico",
}  # fmt: skip

# Ordinary words that often start a sentence, where a capital letter says nothing.
COMMON_WORDS = (
    FUNCTION_WORDS
    | NEGATORS
    | IMPLIED_NEGATORS
    | _words(
        """above access according across action add again age air almost along already although
        always among another anyone apart area around art attack away back bad below best
        better beyond big black blood body book business call care case cash cause change
        check child children choose city class climate close cold common company control cost
        country court crime current damage data date day death debt demand design despite diet
        disease down due early earlier east either energy enough entry error even ever every
        everyone everything exercise failure family far fear fewer file fire fish five food
        force foreign form former four fuel full further future gas get give given gold good
        great greater green ground group growth half hard health heat heavy help high higher
        history home house human ice income increase index inside interest iron just keep
        known labor labour land language large larger last late later law lead leave level
        life light like likewise long longer low lower main major make man many mass meanwhile
        member memory men minor modern money moreover much music name near net new next north
        now number often oil old older once open order others overall own oxygen pain paper
        part past pay peace people per perhaps personnel place plan plant play please point
        police policy poor power present pressure price prior private process profit proof
        public put rain rate read recent red research rest revenue right rise risk room rule
        run safety same school sea second see service set several short similar since size
        sleep small smaller snow software soil someone something sometimes soon source south
        space speed staff start state steam still stock storage stress strong study supply
        support system take tax temperature term test text therapy third though throughout
        time today together top total trade traffic travel type unlike upon use user value war
        waste water weather weight well west whether white whole wind winter summer spring
        autumn within woman women work world write year young"""
    )
)
COMMON_ENDINGS = (
    *("able", "ages", "al", "ance", "ancy", "ary", "ed", "ence", "ency", "ent", "ful", "ible"),
    *("ic", "ing", "ion", "ism", "ist", "ity", "ive", "less", "logy", "ly", "ness", "ory", "ous"),
    *("ship", "ure", "s"),
)
