#include "text/readers/json_scan.h"

/* No string holds a line end, so one that is never closed spoils only its own line. */
static bool scan_in_string(JsonScan *scan, char byte) {
    bool is_closed = !scan->is_escaped && byte == '"';
    scan->is_escaped = !scan->is_escaped && byte == '\\';
    scan->is_in_string = !is_closed;
    return byte == '\n' || (is_closed && scan->depth == 0);
}

bool json_scan_value(JsonScan *scan, Slice text) {
    while (scan->at < text.size) {
        char byte = text.data[scan->at];
        bool opens = byte == '{' || byte == '[', closes = byte == '}' || byte == ']';
        if (scan->at && !scan->depth && !scan->is_in_string && (closes || byte == ',' || json_is_space(byte)))
            return true;
        scan->at++;
        if (scan->is_in_string) {
            if (scan_in_string(scan, byte))
                return true;
            continue;
        }
        scan->is_in_string = byte == '"';
        scan->items += opens || byte == ',';
        scan->depth += opens;
        if (closes && (scan->depth == 0 || --scan->depth == 0))
            return true;
    }
    return false;
}

bool json_has_too_many_values(Slice record) {
    JsonScan scan = {};
    if (record.size > MOST_JSON_VALUES)
        json_scan_value(&scan, record);
    return scan.items > MOST_JSON_VALUES;
}

static Slice cut_value(Slice *rest, char before) {
    while (rest->size && (json_is_space(rest->data[0]) || rest->data[0] == before))
        *rest = slice_between(*rest, 1, rest->size);
    JsonScan scan = {};
    json_scan_value(&scan, *rest);
    Slice value = slice_between(*rest, 0, scan.at);
    *rest = slice_between(*rest, scan.at, rest->size);
    return value;
}

Slice json_cut_member(Slice *rest, Slice *key) {
    *key = cut_value(rest, ',');
    return cut_value(rest, ':');
}
