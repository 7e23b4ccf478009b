#include <stdlib.h>
#include <unistd.h>

#include "base/random.h"
#include "base/unicode.h"
#include "text/tokeniser.h"
#include "unit.h"

/* Learns from sentences between '|', of tokens between spaces. A '~' parts two tokens that touched. */
static Tokeniser learn(const char *sentences, int times) {
    static Token tokens[4096];
    static bool is_attached[COUNT_OF(tokens)];
    static Sentence list[COUNT_OF(tokens)];
    size_t count = 0;
    Document document = {.sentences = list};
    for (int round = 0; round < times; round++)
        for (Slice rest = slice_of(sentences); rest.data;) {
            size_t first = count;
            for (Slice sentence = slice_cut(&rest, '|'); sentence.data;) {
                Slice run = slice_cut(&sentence, ' ');
                for (size_t start = count; run.data; count++) {
                    tokens[count] = (Token){.word = slice_cut(&run, '~')};
                    is_attached[count] = count > start;
                }
            }
            list[document.sentence_count++] = (Sentence){
                .tokens = &tokens[first], .token_count = count - first, .is_attached = &is_attached[first]};
        }
    Tokeniser tokeniser;
    assert_int_equal(tokeniser_learn(&document, 1, &tokeniser), TAGLINE_OK);
    return tokeniser;
}

/* Appends the tokens with spaces between them, and " | " between sentences. */
static void add_split(const Tokeniser *tokeniser, Slice text, Buffer *out) {
    Arena arena = {};
    Document document = {};
    assert_int_equal(tokeniser_split(tokeniser, text, &arena, &document), TAGLINE_OK);
    const char *covered = text.data;
    for (size_t s = 0; s < document.sentence_count; s++)
        for (size_t t = 0; t < document.sentences[s].token_count; t++) {
            Slice word = document.sentences[s].tokens[t].word;
            assert_true(word.size > 0 && word.data >= covered);
            assert_int_equal(unicode_trim((Slice){covered, (size_t)(word.data - covered)}).size, 0);
            covered = word.data + word.size;
            buffer_add_string(out, t ? " " : s ? " | " : "");
            buffer_add_slice(out, word);
        }
    assert_int_equal(unicode_trim(slice_between(text, (size_t)(covered - text.data), text.size)).size, 0);
    arena_free(&arena);
}

static void expect(const Tokeniser *tokeniser, const char *text, const char *wanted) {
    Buffer got = {};
    add_split(tokeniser, slice_of(text), &got);
    buffer_add_char(&got, '\0');
    assert_string_equal(got.data, wanted);
    buffer_free(&got);
}

static void expect_after(const char *training, const char *text, const char *wanted) {
    Tokeniser tokeniser = learn(training, 3);
    expect(&tokeniser, text, wanted);
    tokeniser_free(&tokeniser);
}

static const Tokeniser UNTAUGHT;

static void fixed_rules_keep_things_whole(void **) {
    expect(&UNTAUGHT, "(see https://example.org/a_(b)?c=1&d=2), or www.example.org.",
           "( see https://example.org/a_(b)?c=1&d=2 ) , or www.example.org .");
    expect(&UNTAUGHT, "<ada.li+x@mail-1.example.org>.", "< ada.li+x@mail-1.example.org > .");
    expect(&UNTAUGHT, "$1,000.50 on 2024-01-31, 12:30; 5%", "$ 1,000.50 on 2024-01-31 , 12:30 ; 5 %");
    expect(&UNTAUGHT, "ok👩🏽‍🚀🇳🇴🇵🇪❤️",
           "ok 👩🏽‍🚀 🇳🇴 🇵🇪 ❤️");
    expect(&UNTAUGHT, "हिन्दी भाषा। यह", "हिन्दी भाषा । | यह");
    expect(&UNTAUGHT, "Ada’s Oslo-based @team #go", "Ada ’s Oslo - based @team #go");
    expect(&UNTAUGHT, "O'Neill et l'Italie", "O'Neill et l' Italie");
    expect(&UNTAUGHT, "我去。“好。”他有", "我 去 。 | “ 好 。 ” | 他 有");
    expect(&UNTAUGHT, "我去北京。他有GPU", "我 去 北 京 。 | 他 有 GPU");
    expect(&UNTAUGHT, "\x1B[1;32mAda\x1B[0m", "\x1B[1;32m Ada \x1B[0m");
    expect(&UNTAUGHT, " \u00A0\n", "");
}

static void sentences_end_at_stops(void **) {
    expect(&UNTAUGHT, "Dr. J. Li left, e.g. Oslo. \"Why?\" she said. \"Go!\" He went.",
           "Dr. J. Li left , e.g. Oslo . | \" Why ? \" she said . | \" Go ! \" | He went .");
    expect(&UNTAUGHT, "It rained.Then it snowed", "It rained . | Then it snowed");
}

static void a_line_end_breaks_unless_it_only_wraps(void **) {
    expect(&UNTAUGHT,
           "A visit\r\nOn the first day of the month the whole party went to New\r\nYork, and stayed.",
           "A visit | On the first day of the month the whole party went to New York , and stayed .");
    expect(&UNTAUGHT, "Ada Li\nOmar Aziz\nLi Wei", "Ada Li | Omar Aziz | Li Wei");
    expect(&UNTAUGHT, "one\n\ntwo\nthree", "one | two three");
}

static void clitics_follow_the_data(void **) {
    expect_after("I do n't go", "Didn’t we? DON'T", "Did n’t we ? | DO N'T");
    expect_after("I don't go to Li's", "didn't see Ada's", "didn't see Ada's");
    expect_after("voici l' eau et d' autres", "l'arbre d'ici", "l' arbre d' ici");
    expect_after("we can~not go~.", "Cannot", "Can not");
}

static void hyphens_follow_the_data(void **) {
    expect_after("a well-known man", "Oslo-based", "Oslo-based");
    expect_after("a well - known , far - off , big - time , so - called e-mail", "top-class e-book",
                 "top - class e-book");
}

static void abbreviations_follow_the_data(void **) {
    expect_after("Prof. Li left Oslo .|He saw Lima .|She saw Rome .", "Prof. Aziz saw Kyiv. So did I",
                 "Prof. Aziz saw Kyiv . | So did I");
    expect_after("we left .|they came .", "we left. you came.", "we left . | you came .");
}

static void unspaced_scripts_follow_the_data(void **) {
    expect_after("我们 去 北京 。|北京大学 很 大", "北京大学的我们去北京玩", "北京大学 的 我们 去 北京 玩");
    expect_after("我 们 去 北 京 。", "我们有GPU", "我 们 有 GPU");
    expect_after("我 有 1 2 个 G P U", "有34个CPUs", "有 3 4 个 C P U s");
    expect_after("パン を 食べる", "コーヒーを食べる", "コーヒー を 食べる");
}

static void rows_are_found_only_in_a_long_text_without_line_ends(void **) {
    Tokeniser tokeniser = learn("Oslo 12 7|Lima 9 4|Paris 8 1", 3);
    Buffer text = {}, wanted = {};
    for (int row = 0; row < 40; row++) {
        buffer_add_string(&text, "Kyiv 11 5 ");
        buffer_add_string(&wanted, row ? " | Kyiv 11 5" : "Kyiv 11 5");
    }
    buffer_add_char(&text, '\0');
    buffer_add_char(&wanted, '\0');
    expect(&tokeniser, text.data, wanted.data);
    expect(&tokeniser, "Kyiv 11 5 Rome 3 2", "Kyiv 11 5 Rome 3 2");
    buffer_free(&text);
    buffer_free(&wanted);
    tokeniser_free(&tokeniser);
}

static void one_occurrence_teaches_nothing(void **) {
    Tokeniser tokeniser = learn("Secretname. said qq~zz is n't a well-known 北京大学 .", 1);
    assert_int_equal(string_table_count(&tokeniser.rules), 0);
    tokeniser_free(&tokeniser);
}

static void add_random_text(uint64_t seed, Buffer *text) {
    static const char *const PIECES[] = {"a",   "Z", "é", "É",  "ậ", "ñ",  "한", "が",     "パ",     "北",
                                         "京",  "ก", "1", "23", " ", " ",  "\n", ".",      ",",      "'",
                                         "’",   "-", "@", "≠",  "=", "\"", "🙂", "\u200D", "n't",    "://",
                                         "Ét.", "s", "!", "(",  ")", "\t", "ß",  "Å",      "\u0316", "\x01"};
    for (uint64_t i = 0, count = random_at(seed, 0) % 30; i < count; i++)
        buffer_add_string(text, PIECES[random_at(seed, i + 1) % COUNT_OF(PIECES)]);
    buffer_add_char(text, '\0');
}

static void no_text_is_lost_and_composition_makes_no_difference(void **) {
    Tokeniser taught = learn("Ét. is n't é-é ñ~ñ 北京 がパ .|É saw Z .|a saw Za .", 3);
    Tokeniser by_characters = learn("a b 1 2", 3);
    const Tokeniser *tokenisers[] = {&UNTAUGHT, &taught, &by_characters};
    for (uint64_t seed = 0; seed < 9000; seed++) {
        Buffer text = {}, splits[2] = {}, composed[2] = {};
        add_random_text(seed, &text);
        uint8_t *forms[] = {utf8proc_NFC((uint8_t *)text.data), utf8proc_NFD((uint8_t *)text.data)};
        for (int f = 0; f < 2; f++) {
            add_split(tokenisers[seed % 3], slice_of((char *)forms[f]), &splits[f]);
            unicode_compose(&composed[f], buffer_slice(&splits[f]));
            buffer_add_char(&composed[f], '\0');
        }
        assert_string_equal(composed[0].data, composed[1].data);
        for (int f = 0; f < 2; f++) {
            free(forms[f]);
            buffer_free(&splits[f]);
            buffer_free(&composed[f]);
        }
        buffer_free(&text);
    }
    tokeniser_free(&taught);
    tokeniser_free(&by_characters);
}

/* At this size, quadratic time would take many minutes. */
static void repetition_takes_linear_time(void **) {
    static const char *const UNITS[] = {"a",  "a-", "a+",     "n't", "a:",  "a://(",
                                        "a@", ".",  "\u0301", "北",  "A\n", "ññ"};
    Tokeniser taught = learn("is n't ñ~ñ 北北北", 3), by_characters = learn("a b 1 2", 3);
    alarm(60);
    for (size_t u = 0; u < COUNT_OF(UNITS); u++) {
        Buffer text = {}, split = {};
        while (text.size < 200000)
            buffer_add_string(&text, UNITS[u]);
        add_split(&taught, buffer_slice(&text), &split);
        add_split(&by_characters, buffer_slice(&text), &split);
        buffer_free(&text);
        buffer_free(&split);
    }
    alarm(0);
    tokeniser_free(&taught);
    tokeniser_free(&by_characters);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fixed_rules_keep_things_whole),
        cmocka_unit_test(sentences_end_at_stops),
        cmocka_unit_test(a_line_end_breaks_unless_it_only_wraps),
        cmocka_unit_test(clitics_follow_the_data),
        cmocka_unit_test(hyphens_follow_the_data),
        cmocka_unit_test(abbreviations_follow_the_data),
        cmocka_unit_test(unspaced_scripts_follow_the_data),
        cmocka_unit_test(rows_are_found_only_in_a_long_text_without_line_ends),
        cmocka_unit_test(one_occurrence_teaches_nothing),
        cmocka_unit_test(no_text_is_lost_and_composition_makes_no_difference),
        cmocka_unit_test(repetition_takes_linear_time),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
