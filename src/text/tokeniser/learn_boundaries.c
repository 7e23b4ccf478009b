/* Level by level, keeps each rule that would put right more examples than it puts wrong. */
#include "text/tokeniser/learn.h"
#include "text/tokeniser/sentences.h"

/* Between two tokens of a column file there may have been a space, and then the cut teaches nothing. */
enum { DOUBTFUL_WEIGHT = 1, FULL_WEIGHT = 4 };

/* Ending a sentence by mistake may cut a name in two, which is worse than missing the end of a heading. */
enum { FALSE_END_WEIGHT = 2 };

static const Atom NO_ATOM = {.kind = ATOM_NONE, .casing = CASE_NONE};

/* Later examples are passed over: these take 250 MB, and hold all but the rarest conventions. */
enum { MOST_EXAMPLES = 1 << 20 };

typedef struct {
    Boundary at;
    size_t place; /* shared by the readings of one place in the data */
    int weight;
    int first_level; /* that may learn from it */
    bool truth, answer;
} Example;

typedef struct {
    long gain;
    size_t places_fixed, latest_place;
} Vote;

static Status vote(const Example *example, Slice key, StringTable *keys, Buffer *votes) {
    int32_t id;
    TRY(string_table_add(keys, key, &id));
    if ((size_t)id == BUFFER_COUNT(votes, Vote))
        BUFFER_PUSH(votes, Vote, {0, 0, SIZE_MAX});
    TRY(buffer_status(votes));
    Vote *tally = &BUFFER_ITEMS(votes, Vote)[id];
    bool is_wrong = example->answer != example->truth;
    tally->gain += is_wrong ? example->weight : -example->weight;
    if (is_wrong && tally->latest_place != example->place) {
        tally->places_fixed++;
        tally->latest_place = example->place;
    }
    return TAGLINE_OK;
}

static Status learn_level(const Question *question, int level, Example *examples, size_t count,
                          Counter *rules) {
    StringTable keys = {};
    Buffer votes = {};
    Status status = TAGLINE_OK;
    Key key;
    for (size_t i = 0; i < count && status == TAGLINE_OK; i++) {
        question->make_key(&examples[i].at, level, examples[i].answer, &key);
        if (!key.is_void && level >= examples[i].first_level)
            status = vote(&examples[i], key_slice(&key), &keys, &votes);
    }
    for (int32_t id = 0; id < string_table_count(&keys) && status == TAGLINE_OK; id++) {
        const Vote *tally = &BUFFER_ITEMS(&votes, Vote)[id];
        if (tally->gain > 0 && tally->places_fixed >= FEWEST_OCCURRENCES)
            status = counter_add(rules, string_table_at(&keys, id), 1);
    }
    for (size_t i = 0; i < count; i++) {
        question->make_key(&examples[i].at, level, examples[i].answer, &key);
        examples[i].answer ^= rules_have(&rules->strings, &key);
    }
    string_table_free(&keys);
    buffer_free(&votes);
    return status;
}

static Status learn_question(const Question *question, Buffer *buffer, Counter *rules) {
    TRY(buffer_status(buffer));
    Example *examples = BUFFER_ITEMS(buffer, Example);
    size_t count = BUFFER_COUNT(buffer, Example);
    for (size_t i = 0; i < count; i++)
        examples[i].answer = question->by_default(&examples[i].at);
    for (int level = 0; level < question->levels; level++)
        TRY(learn_level(question, level, examples, count, rules));
    return TAGLINE_OK;
}

/* An atom of the training data. */
typedef struct {
    Atom atom;
    Gap gap;
    bool starts_token, starts_sentence, is_in_first_token;
} SeenAtom;

/* A window of four atoms that slides over the tokens. */
typedef struct {
    SeenAtom before, left, right, after;
    size_t place;
    Buffer *examples;
} Window;

static bool is_doubtful(const SeenAtom *atom) {
    return atom->gap == GAP_UNKNOWN && !atom->starts_sentence;
}

/* Whether the place before `atom` is read as a space, given the choice made for doubtful places. */
static Atom read_as(const SeenAtom *seen, bool doubt_is_space) {
    Atom atom = seen->atom;
    atom.after_space = is_doubtful(seen) ? doubt_is_space : seen->gap != GAP_NONE;
    return atom;
}

/* Adds the reading of the window in which the doubtful places around its symbols are spaces, or are not. */
static void add_reading(const Window *window, bool space_before, bool space_after) {
    Example example = {
        .at = {window->before.atom, read_as(&window->left, space_before), read_as(&window->right, false),
               read_as(&window->after, space_after), !window->left.starts_token,
               window->left.is_in_first_token},
        .place = window->place,
        .weight = FULL_WEIGHT,
        .truth = !window->right.starts_token,
    };
    const Boundary *at = &example.at;
    if (is_doubtful(&window->right)) {
        bool left_is_symbol = at->left.kind == ATOM_SYMBOL, right_is_symbol = at->right.kind == ATOM_SYMBOL;
        const Atom *symbol = left_is_symbol ? &at->left : &at->right;
        const Atom *lead = left_is_symbol ? &at->before : &at->left;
        const Atom *trail = right_is_symbol ? &at->after : &at->right;
        bool is_inner = left_is_symbol != right_is_symbol && !symbol->after_space &&
                        atom_is_attached(trail) && atom_is_alphanumeric(lead) && atom_is_alphanumeric(trail);
        if (is_inner && lead->kind == ATOM_NUMBER && trail->kind == ATOM_NUMBER &&
            atom_is_one_of(symbol, ".,"))
            return; /* a list of numbers says nothing of 1,000 */
        example.weight = is_inner ? DOUBTFUL_WEIGHT : FULL_WEIGHT;
        example.first_level = left_is_symbol || right_is_symbol ? 0 : FIRST_SPELLING_LEVEL;
    }
    BUFFER_PUSH(window->examples, Example, example);
    /* A text may end where a sentence does. */
    if (at->right.kind == ATOM_SYMBOL && window->after.starts_sentence && at->after.kind != ATOM_NONE) {
        example.at.after = NO_ATOM;
        BUFFER_PUSH(window->examples, Example, example);
    }
}

/* Whether splitting could come to ask about this place. Two words that touch are one atom. */
static bool is_asked(const Window *window) {
    AtomKind left = window->left.atom.kind, right = window->right.atom.kind;
    if (window->right.gap == GAP_SPACE || window->right.starts_sentence || left == ATOM_NONE ||
        right == ATOM_NONE || left == ATOM_UNSPACED || right == ATOM_UNSPACED)
        return false;
    return left == ATOM_SYMBOL || right == ATOM_SYMBOL || (left == ATOM_NUMBER && right == ATOM_WORD);
}

static void slide(Window *window, SeenAtom next) {
    window->before = window->left;
    window->left = window->right;
    window->right = window->after;
    window->after = next;
    window->place++;
    if (!is_asked(window) || BUFFER_COUNT(window->examples, Example) >= MOST_EXAMPLES)
        return;
    int doubt_before = window->left.atom.kind == ATOM_SYMBOL && is_doubtful(&window->left);
    int doubt_after = window->right.atom.kind == ATOM_SYMBOL && is_doubtful(&window->after);
    for (int space_before = !doubt_before; space_before < 2; space_before++)
        for (int space_after = !doubt_after; space_after < 2; space_after++)
            add_reading(window, space_before, space_after);
}

static void add_token_examples(const SeenToken *tokens, size_t count, Buffer *examples) {
    SeenAtom none = {.atom = NO_ATOM, .gap = GAP_SPACE};
    Window window = {none, none, none, none, 0, examples};
    for (size_t t = 0; t < count; t++) {
        const char *end = tokens[t].word.data + tokens[t].word.size;
        SeenAtom seen = {atom_at(tokens[t].word.data, end), tokens[t].gap, true, tokens[t].starts_sentence,
                         tokens[t].starts_sentence};
        Atom last;
        bool is_address = address_find(&seen.atom, end, &last); /* whose inside follows other rules */
        while (seen.atom.kind != ATOM_NONE) {
            slide(&window, seen);
            seen.atom = atom_after(is_address ? &last : &seen.atom, end);
            seen.gap = seen.atom.after_space ? GAP_SPACE : GAP_NONE;
            seen.starts_token = seen.starts_sentence = is_address = false;
        }
    }
    slide(&window, none);
}

static Atom first_atom(const SeenToken *token) {
    Atom atom = atom_at(token->word.data, token->word.data + token->word.size);
    atom.after_space = token->gap == GAP_SPACE || token->starts_sentence;
    return atom;
}

/* Moves the boundary from the start of a token to its end. */
static void pass_token(Boundary *at, const SeenToken *token) {
    at->is_continued = false;
    for (bool is_first = true; at->right.kind != ATOM_NONE; is_first = false) {
        at->before = at->left;
        at->left = at->right;
        at->right = atom_after(&at->left, token->word.data + token->word.size);
        at->is_continued = !is_first;
    }
}

static void add_sentence_examples(const SeenToken *tokens, size_t count, Buffer *stops, Buffer *headings) {
    SentenceEnd state = {};
    Boundary at = {.before = NO_ATOM, .left = NO_ATOM};
    for (size_t t = 0; t < count && (stops->size + headings->size) / sizeof(Example) < MOST_EXAMPLES; t++) {
        bool truth = tokens[t].starts_sentence;
        at.right = first_atom(&tokens[t]);
        if (state.is_at_stop && !sentence_end_is_closer(&state, &at.right)) {
            state.stop.right = at.right;
            BUFFER_PUSH(stops, Example, {.at = state.stop, .place = t, .weight = 1, .truth = truth});
        } else if (!state.is_at_stop && t > 0 && tokens[t].gap != GAP_NONE && may_follow_heading(&at.right)) {
            at.after = atom_after(&at.right, tokens[t].word.data + tokens[t].word.size);
            if (at.after.kind == ATOM_NONE && t + 1 < count)
                at.after = first_atom(&tokens[t + 1]);
            BUFFER_PUSH(headings, Example,
                        {.at = at, .place = t, .weight = truth ? 1 : FALSE_END_WEIGHT, .truth = truth});
        }
        if (truth)
            state = (SentenceEnd){};
        pass_token(&at, &tokens[t]);
        sentence_end_pass(&state, at.is_continued ? &at.before : nullptr, &at.left);
    }
}

Status learn_boundaries(const SeenToken *tokens, size_t count, Counter *rules) {
    Buffer joins = {}, stops = {}, headings = {};
    add_token_examples(tokens, count, &joins);
    Status status = learn_question(&JOINS_TOKEN, &joins, rules);
    buffer_free(&joins);
    add_sentence_examples(tokens, count, &stops, &headings);
    if (status == TAGLINE_OK)
        status = learn_question(&ENDS_SENTENCE, &stops, rules);
    if (status == TAGLINE_OK)
        status = learn_question(&ENDS_HEADING, &headings, rules);
    buffer_free(&stops);
    buffer_free(&headings);
    return status;
}
