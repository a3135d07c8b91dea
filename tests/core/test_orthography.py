from signreader.core.orthography import fold, to_capitals


def test_greek_capitals_drop_the_tonos_and_keep_the_diaeresis():
    assert to_capitals("φούρνος ταΐζω café") == "ΦΟΥΡΝΟΣ ΤΑΪΖΩ CAFÉ"


def test_folding_forgets_case_accents_and_marks_but_not_the_script():
    assert fold("Φούρνος!") == "ΦΟΥΡΝΟΣ"
    assert fold("ΤΑΒΕΡΝΑ") != fold("TABEPNA")
