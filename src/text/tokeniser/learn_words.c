/* The rules that cut inside a run of letters, which only whole words can teach. */
#include "text/tokeniser/learn.h"

/* What the tokens are like. A key in `seen` is a rule that may be kept, unless `against` outweighs it. */
typedef struct {
    Counter seen, against;
    size_t long_words, spelled_pairs; /* "Oslo", and "O" "s" */
    size_t long_katakana, spelled_katakana;
} Evidence;

/* A token, as its first atoms. */
typedef struct {
    Slice word;
    Atom first, second, third;
} Parts;

static Parts parts_of(Slice word) {
    const char *end = word.data + word.size;
    Parts parts = {.word = word, .first = atom_at(word.data, end)};
    parts.second = atom_after(&parts.first, end);
    parts.third = atom_after(&parts.second, end);
    return parts;
}

static bool is_one_word(const Parts *parts) {
    return parts->first.kind == ATOM_WORD && parts->second.kind == ATOM_NONE;
}

static bool is_one_character(const Parts *parts) {
    return atom_is_alphanumeric(&parts->first) && parts->first.length == 1 && parts->second.kind == ATOM_NONE;
}

static Status count_key(Counter *counter, const Key *key) {
    return key->is_void ? TAGLINE_OK : counter_add(counter, key_slice(key), 1);
}

static Status count_text(Counter *counter, RuleKind kind, Slice text) {
    Key key;
    key_start(&key, kind);
    key_add_text(&key, text);
    return count_key(counter, &key);
}

/* "n't" is a clitic where it stands alone more often than it ends a longer token. */
static Status see_clitic(Evidence *evidence, const Parts *token, const Parts *previous) {
    Slice word = token->word;
    if (token->first.kind != ATOM_WORD || token->second.point != '\'' || token->third.kind != ATOM_WORD)
        return TAGLINE_OK;
    size_t last_letter = (size_t)(atom_end(&token->first) - word.data) - 1;
    if (word.data[last_letter] & 0x80)
        return TAGLINE_OK;
    bool is_alone = token->first.length == 1 && previous && is_one_word(previous);
    return count_text(is_alone ? &evidence->seen : &evidence->against, RULE_CLITIC,
                      slice_between(word, last_letter, word.size));
}

static Status see_fused(Evidence *evidence, const Parts *first, const Parts *second) {
    Key key;
    key_start(&key, RULE_FUSED);
    key_add_text(&key, first->word);
    key_add(&key, ' ');
    key_add_text(&key, second->word);
    return count_key(&evidence->seen, &key);
}

static bool is_unspaced_word(const Parts *token) {
    const char *end = token->word.data + token->word.size;
    size_t length = 0;
    Atom atom = token->first;
    for (; atom.kind == ATOM_UNSPACED && !atom.after_space; atom = atom_after(&atom, end))
        length++;
    return atom.kind == ATOM_NONE && length > 1 && length <= LONGEST_RULE_WORD;
}

/* `previous` is null unless it may touch the token. */
static Status see_token(Evidence *evidence, const Parts *token, const Parts *previous, Gap gap) {
    evidence->long_words += atom_is_alphanumeric(&token->first) && token->first.length > 1;
    evidence->spelled_pairs += previous && is_one_character(previous) && is_one_character(token);
    evidence->long_katakana += is_katakana(&token->first) && is_katakana(&token->second);
    evidence->spelled_katakana += previous && is_katakana(&previous->first) && is_katakana(&token->first);
    if (is_unspaced_word(token))
        return count_text(&evidence->seen, RULE_WORD, token->word);
    if (gap == GAP_UNKNOWN || !is_one_word(token))
        return see_clitic(evidence, token, previous);
    if (previous && is_one_word(previous))
        TRY(see_fused(evidence, previous, token));
    return count_text(&evidence->against, RULE_FUSED, token->word);
}

static Status add_flag(Counter *rules, RuleKind kind) {
    return counter_add(rules, (Slice){&(char){(char)kind}, 1}, 1);
}

/* "can not" comes with "cannot", which is looked up first. */
static Status keep_fused(const Evidence *evidence, Slice rule, size_t count, Counter *rules) {
    Key whole;
    key_start(&whole, RULE_FUSED);
    for (size_t i = 1; i < rule.size; i++)
        if (rule.data[i] != ' ')
            key_add(&whole, rule.data[i]);
    if (count <= counter_find(&evidence->against, key_slice(&whole)))
        return TAGLINE_OK;
    TRY(add_flag(rules, RULE_FUSED));
    TRY(count_key(rules, &whole));
    return counter_add(rules, rule, 1);
}

/* A word comes with each of its starts, so that a search knows when to stop. */
static Status keep_word(Slice rule, Counter *rules) {
    const char *start = rule.data + 1, *end = rule.data + rule.size;
    for (Atom atom = atom_at(start, end); atom_end(&atom) < end; atom = atom_after(&atom, end))
        TRY(count_text(rules, RULE_WORD_START, (Slice){start, (size_t)(atom_end(&atom) - start)}));
    return counter_add(rules, rule, 1);
}

static Status keep_rules(const Evidence *evidence, Counter *rules) {
    if (evidence->spelled_pairs >= FEWEST_OCCURRENCES && evidence->spelled_pairs > 10 * evidence->long_words)
        return add_flag(rules, RULE_CHARACTERS);
    if (evidence->long_katakana >= FEWEST_OCCURRENCES && evidence->long_katakana > evidence->spelled_katakana)
        TRY(add_flag(rules, RULE_KATAKANA));
    for (int32_t id = 0; id < string_table_count(&evidence->seen.strings); id++) {
        Slice rule = string_table_at(&evidence->seen.strings, id);
        size_t count = counter_at(&evidence->seen, id);
        if (count < FEWEST_OCCURRENCES)
            continue;
        if (rule.data[0] == RULE_FUSED)
            TRY(keep_fused(evidence, rule, count, rules));
        else if (rule.data[0] == RULE_WORD)
            TRY(keep_word(rule, rules));
        else if (count > counter_find(&evidence->against, rule))
            TRY(counter_add(rules, rule, 1));
    }
    return TAGLINE_OK;
}

Status learn_words(const SeenToken *tokens, size_t count, Counter *rules) {
    Evidence evidence = {};
    Status status = TAGLINE_OK;
    Parts previous = {};
    for (size_t t = 0; t < count && status == TAGLINE_OK; t++) {
        Parts token = parts_of(tokens[t].word);
        bool may_touch = !tokens[t].starts_sentence && tokens[t].gap != GAP_SPACE;
        status = see_token(&evidence, &token, may_touch ? &previous : nullptr, tokens[t].gap);
        previous = token;
    }
    if (status == TAGLINE_OK)
        status = keep_rules(&evidence, rules);
    counter_free(&evidence.seen);
    counter_free(&evidence.against);
    return status;
}
