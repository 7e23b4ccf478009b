/* Text to atoms, atoms to tokens, tokens to sentences, in one pass. */
#include "base/unicode.h"
#include "text/tokeniser.h"
#include "text/tokeniser/sentences.h"

/* A token's place in the text. Their number is not known at first, and a Token is five times the size. */
typedef struct {
    uint32_t start, size : 31, starts_sentence : 1;
} Piece;

typedef struct {
    const StringTable *rules;
    const char *end;
    Boundary at; /* `left` is the latest atom of the token so far; `after` is read only when it is needed */
    bool by_characters, joins_katakana;
    bool has_fused_words, guesses_headings;
} Splitter;

static bool has_flag(const StringTable *rules, RuleKind kind) {
    return string_table_find(rules, (Slice){&(char){(char)kind}, 1}) != NOT_FOUND;
}

/* Makes `last` the token's latest atom. */
static void move_to(Splitter *splitter, const Atom *last, bool is_continued) {
    Boundary *at = &splitter->at;
    at->before = at->left;
    at->left = *last;
    at->right = atom_after(&at->left, splitter->end);
    at->is_continued = is_continued;
}

/* Ends the latest atom, a word, after `size` bytes. */
static void cut_word(Splitter *splitter, size_t size) {
    Boundary *at = &splitter->at;
    at->left = atom_at(at->left.text.data, at->left.text.data + size);
    at->right = atom_after(&at->left, splitter->end);
}

/* "cannot", "gonna" */
static bool cut_fused_word(Splitter *splitter) {
    Slice word = splitter->at.left.text;
    Key key;
    key_start(&key, RULE_FUSED);
    key_add_text(&key, word);
    if (!rules_have(splitter->rules, &key))
        return false;
    for (size_t size = 0; unicode_next(word, &size), size < word.size;) {
        key_start(&key, RULE_FUSED);
        key_add_text(&key, slice_between(word, 0, size));
        key_add(&key, ' ');
        key_add_text(&key, slice_between(word, size, word.size));
        if (rules_have(splitter->rules, &key)) {
            cut_word(splitter, size);
            return true;
        }
    }
    return false;
}

/* The "n" of "don't" */
static bool cut_clitic(Splitter *splitter) {
    Slice word = splitter->at.left.text;
    Atom rest = atom_after(&splitter->at.right, splitter->end);
    size_t size = word.size - 1;
    if (rest.kind != ATOM_WORD || rest.after_space || (word.data[size] & 0x80))
        return false;
    Key key;
    key_start(&key, RULE_CLITIC);
    key_add_text(&key, (Slice){word.data + size, (size_t)(atom_end(&rest) - word.data) - size});
    if (!rules_have(splitter->rules, &key))
        return false;
    cut_word(splitter, size);
    return true;
}

/* Ends the token inside its latest atom, if a rule says so. */
static bool cut_inside(Splitter *splitter) {
    const Boundary *at = &splitter->at;
    if (at->left.kind != ATOM_WORD || at->left.length < 2)
        return false;
    if (at->right.point == '\'' && !at->right.after_space)
        return cut_clitic(splitter);
    return splitter->has_fused_words && !at->is_continued && at->left.length <= LONGEST_RULE_WORD &&
           cut_fused_word(splitter);
}

/* The longest word of the dictionary that starts at the latest atom. */
static void take_unspaced_word(Splitter *splitter) {
    const Boundary *at = &splitter->at;
    Key key;
    key_start(&key, RULE_WORD_START);
    key_add_text(&key, at->left.text);
    for (Atom next = at->right; next.kind == ATOM_UNSPACED && !next.after_space;) {
        key.bytes[0] = RULE_WORD_START;
        if (!rules_have(splitter->rules, &key))
            break;
        key_add_text(&key, next.text);
        key.bytes[0] = RULE_WORD;
        if (rules_have(splitter->rules, &key))
            move_to(splitter, &next, true);
        next = atom_after(&next, splitter->end);
    }
    if (splitter->joins_katakana && !at->is_continued)
        while (is_katakana(&at->left) && is_katakana(&at->right) && !at->right.after_space)
            move_to(splitter, &at->right, true);
}

static bool joins_next(Splitter *splitter) {
    Boundary *at = &splitter->at;
    if (!atom_is_attached(&at->right) || at->right.kind == ATOM_UNSPACED)
        return false;
    at->after = atom_after(&at->right, splitter->end);
    return rules_answer(splitter->rules, &JOINS_TOKEN, at, JOINS_TOKEN.levels);
}

/* One character of a word or number. The rest is not scanned again, which would take quadratic time. */
static void take_character(Splitter *splitter) {
    Boundary *at = &splitter->at;
    if (!atom_is_alphanumeric(&at->right) || at->right.length == 1) {
        move_to(splitter, &at->right, false);
        return;
    }
    at->left = atom_first_character(&at->right);
    at->is_continued = at->right.after_space = false;
    at->right.text = slice_between(at->right.text, at->left.text.size, at->right.text.size);
    at->right.length--;
}

/* Moves past the token that `right` starts. */
static void take_token(Splitter *splitter) {
    const Boundary *at = &splitter->at;
    if (splitter->by_characters) {
        take_character(splitter);
        return;
    }
    move_to(splitter, &at->right, false);
    Atom last;
    if (at->left.kind == ATOM_UNSPACED)
        take_unspaced_word(splitter);
    else if (!at->right.after_space && address_find(&at->left, splitter->end, &last))
        move_to(splitter, &last, true);
    else
        while (!cut_inside(splitter) && joins_next(splitter))
            move_to(splitter, &at->right, true);
}

static bool ends_heading(Splitter *splitter) {
    Boundary *at = &splitter->at;
    if (!splitter->guesses_headings || !may_follow_heading(&at->right))
        return false;
    at->after = atom_after(&at->right, splitter->end);
    return rules_answer(splitter->rules, &ENDS_HEADING, at, ENDS_HEADING.levels);
}

/* Whether the token that `right` starts also starts a sentence. */
static bool starts_sentence(Splitter *splitter, SentenceEnd *end, Layout *layout) {
    const Atom *last = &splitter->at.left, *next = &splitter->at.right;
    bool is_one_space = next->text.data == atom_end(last) + 1 && *atom_end(last) == ' ';
    if (next->after_space && !is_one_space && layout_breaks(layout, last, next))
        return true;
    if (!end->is_at_stop)
        return is_one_space && ends_heading(splitter);
    if (sentence_end_is_closer(end, next))
        return false;
    if (!next->after_space && last->point < 0x80 && next->kind != ATOM_UNSPACED && next->casing != CASE_TITLE)
        return false;
    end->stop.right = *next;
    return rules_answer(splitter->rules, &ENDS_SENTENCE, &end->stop, ENDS_SENTENCE.levels);
}

typedef struct {
    size_t tokens, sentences;
} Counts;

/* Only counts them, if `pieces` is null. */
static Counts find_pieces(const StringTable *rules, Slice text, Buffer *pieces) {
    Splitter splitter = {
        .rules = rules,
        .end = text.data + text.size,
        .at = {.left = atom_at(text.data, text.data), .right = atom_at(text.data, text.data + text.size)},
        .by_characters = has_flag(rules, RULE_CHARACTERS),
        .joins_katakana = has_flag(rules, RULE_KATAKANA),
        .has_fused_words = has_flag(rules, RULE_FUSED),
        .guesses_headings = text_is_flattened(unicode_trim(text)),
    };
    Boundary *at = &splitter.at;
    SentenceEnd end = {};
    Layout layout = {.text = text};
    Counts counts = {};
    for (; at->right.kind != ATOM_NONE; counts.tokens++) {
        at->is_first = !counts.sentences || starts_sentence(&splitter, &end, &layout);
        counts.sentences += at->is_first;
        end.is_in_quote &= !at->is_first;
        end.is_at_stop &= !at->is_first;
        const char *start = at->right.text.data;
        take_token(&splitter);
        sentence_end_pass(&end, at->is_continued ? &at->before : nullptr, &at->left);
        uint32_t size = (uint32_t)(atom_end(&at->left) - start);
        if (pieces && !pieces->failed)
            BUFFER_PUSH(pieces, Piece, {(uint32_t)(start - text.data), size & INT32_MAX, at->is_first});
    }
    return counts;
}

static Status make_sentences(Slice text, const Buffer *pieces, size_t sentence_count, Arena *arena,
                             Document *document) {
    TRY(buffer_status(pieces));
    size_t token_count = BUFFER_COUNT(pieces, Piece);
    Token *tokens = ARENA_ARRAY(arena, Token, token_count);
    Sentence *sentences = ARENA_ARRAY(arena, Sentence, sentence_count);
    if (!tokens || !sentences)
        return fail_memory();
    document->sentences = sentences;
    document->sentence_count = sentence_count;
    for (size_t t = 0, s = 0; t < token_count; t++) {
        Piece piece = BUFFER_ITEMS(pieces, Piece)[t];
        if (piece.starts_sentence)
            sentences[s++] = (Sentence){.tokens = &tokens[t]};
        sentences[s - 1].token_count++;
        tokens[t] = (Token){.word = {text.data + piece.start, piece.size}};
    }
    return TAGLINE_OK;
}

Status tokeniser_split(const Tokeniser *tokeniser, Slice text, Arena *arena, Document *document) {
    if (text.size > INT32_MAX)
        return fail(TAGLINE_ERROR_DATA, "a text of more than 2 GiB; divide it into several");
    Buffer pieces = {};
    buffer_grow(&pieces, 2 * text.size); /* enough for most texts */
    size_t sentence_count = text.size ? find_pieces(&tokeniser->rules, text, &pieces).sentences : 0;
    Status status = make_sentences(text, &pieces, sentence_count, arena, document);
    buffer_free(&pieces);
    return status;
}

bool tokeniser_finds_more(const Tokeniser *tokeniser, Slice text, size_t most) {
    if (text.size <= most / 2)
        return false;
    text.size = unicode_valid_size(text);
    Counts counts = find_pieces(&tokeniser->rules, text, nullptr);
    return counts.tokens + counts.sentences > most;
}

void tokeniser_free(Tokeniser *tokeniser) {
    string_table_free(&tokeniser->rules);
}
