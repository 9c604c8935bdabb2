/* A sheet for people: plain text that prints well. */
#include <stdlib.h>
#include <string.h>

#include "app/output/writers.h"
#include "app/quiz/sheet.h"
#include "engine/base/memory.h"
#include "views/canvas/draw.h"

enum { WIDTH = 80, INDENT = 4 };

/* Fills rows with pieces of text, and starts a new one where the next piece would not fit. */
typedef struct {
    FILE *stream;
    bool ascii;
    char row[2 * MAX_TEXT];
    Text text;
    int32_t margin; /* of the rows after a paragraph's first */
} Paper;

static void end_row(Paper *paper)
{
    write_line(paper->stream, paper->row, paper->ascii);
    paper->text = TEXT_IN(paper->row);
}

static void add_piece(Paper *paper, const char *piece)
{
    const int32_t width = text_width(paper->row);
    if (width > paper->margin && width + 1 + text_width(piece) > WIDTH) {
        end_row(paper);
        text_addf(&paper->text, "%*s", paper->margin, "");
    } else if (width > 0) {
        text_add(&paper->text, " ");
    }
    text_add(&paper->text, piece);
}

static void start_paragraph(Paper *paper, const char *label)
{
    text_add(&paper->text, label);
    paper->margin = label[0] ? text_width(label) + 1 : 0;
}

static void write_paragraph(Paper *paper, const char *label, const char *words)
{
    start_paragraph(paper, label);
    while (*(words += strspn(words, " "))) {
        char word[MAX_TEXT];
        Text text = TEXT_IN(word);
        text_add_bytes(&text, words, strcspn(words, " "));
        words += strcspn(words, " ");
        add_piece(paper, word);
    }
    end_row(paper);
}

static void write_heading(Paper *paper, const char *heading)
{
    end_row(paper);
    write_paragraph(paper, "", heading);
}

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static int64_t number_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static void write_top(Paper *paper, const json_t *sheet)
{
    char buffer[2 * MAX_TEXT];
    Text text = TEXT_IN(buffer);
    const Label seed = number_label(number_at(sheet, "seed"));
    text_add(&text, text_at(sheet, "scenario"));
    if (text_at(sheet, "part")[0])
        text_addf(&text, ", part %s", text_at(sheet, "part"));
    if (strcmp(text_at(sheet, "id"), seed.text) != 0)
        text_addf(&text, ", for %s", text_at(sheet, "id"));
    text_addf(&text, ", on seed %s, by gmpscope %s", seed.text, text_at(sheet, "version"));
    write_paragraph(paper, "", text_at(sheet, "title"));
    write_paragraph(paper, "", buffer);
    end_row(paper);
}

/* A comment at the left edge is prose, and keeps its author's line ends. */
static void write_program(Paper *paper, const json_t *sheet)
{
    for (const char *line = text_at(sheet, "program"); *line;) {
        const size_t length = strcspn(line, "\n");
        const size_t mark = line[0] != '#' ? 0 : line[1] == ' ' ? 2 : 1;
        text_addf(&paper->text, "%*s", mark > 0 || length == 0 ? 0 : INDENT, "");
        text_add_printable(&paper->text, line + mark, length - mark);
        end_row(paper);
        line += length + (line[length] == '\n');
    }
    if (number_at(sheet, "for_ns") > 0) {
        end_row(paper);
        text_addf(&paper->text, "The run is stopped at %s.",
                  nanos_exact_label(number_at(sheet, "for_ns")).text);
        end_row(paper);
    }
}

static void word_length(Text *out, const json_t *length)
{
    text_addf(out, "%s %s", text_at(length, "statement"),
              nanos_exact_label(number_at(length, "length_ns")).text);
}

static void word_faces(Text *out, const json_t *faces)
{
    for (size_t i = 0; i < json_array_size(faces); i++)
        text_addf(out, "%s%d", i > 0 ? "/" : "", (int)json_integer_value(json_array_get(faces, i)));
}

static void word_victim(Text *out, const json_t *victim)
{
    text_addf(out, "P%d", (int)json_integer_value(victim));
}

/* A paragraph for each G or P, with the list that it has under the key. */
static void write_entries(Paper *paper, const char *heading, const json_t *entries, const char *key,
                          void (*word)(Text *out, const json_t *item))
{
    if (json_array_size(entries) > 0)
        write_heading(paper, heading);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        const json_t *items = json_object_get(entry, key);
        char buffer[2 * MAX_NAME];
        Text text = TEXT_IN(buffer);
        if (json_object_get(entry, "g"))
            text_addf(&text, "%*sG%s (%s):", INDENT, "", number_label(number_at(entry, "g")).text,
                      text_at(entry, "func"));
        else
            text_addf(&text, "%*sP%s:", INDENT, "", number_label(number_at(entry, "p")).text);
        start_paragraph(paper, buffer);
        for (size_t j = 0; j < json_array_size(items); j++) {
            text = TEXT_IN(buffer);
            word(&text, json_array_get(items, j));
            text_add(&text, j + 1 < json_array_size(items) ? "," : "");
            add_piece(paper, buffer);
        }
        end_row(paper);
    }
}

/* The key is "question" or "answer". */
static void write_numbered(Paper *paper, const char *heading, const json_t *sheet, const char *key)
{
    const json_t *questions = json_object_get(sheet, "questions");
    write_heading(paper, heading);
    for (size_t i = 0; i < json_array_size(questions); i++) {
        const json_t *question = json_array_get(questions, i);
        Label label;
        (void)snprintf(label.text, sizeof label.text, "%2d.", (int)number_at(question, "number"));
        write_paragraph(paper, label.text,
                        text_at(question, key) ? text_at(question, key) : "(in your own words)");
    }
}

static void write_steps(Paper *paper, const json_t *steps)
{
    Label shown = {""};
    write_heading(paper, "Steps");
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const json_t *step = json_array_get(steps, i);
        const Label stamp = nanos_stamp(number_at(step, "t_ns"));
        char label[MAX_NAME];
        (void)snprintf(label, sizeof label, "%8s ",
                       strcmp(stamp.text, shown.text) == 0 ? "" : stamp.text);
        write_paragraph(paper, label, text_at(step, "text"));
        shown = stamp;
    }
}

void sheet_write_text(FILE *stream, const json_t *sheet, bool ascii)
{
    Paper paper = {.stream = stream, .ascii = ascii};
    paper.text = TEXT_IN(paper.row);
    write_top(&paper, sheet);
    write_program(&paper, sheet);
    write_entries(&paper, "Where a length is a range, each goroutine draws these, in this order:",
                  json_object_get(sheet, "goroutines"), "lengths", word_length);
    write_entries(&paper, "Each P rolls these, in this order:", json_object_get(sheet, "rolls"),
                  "faces", word_faces);
    write_entries(&paper,
                  "Each P picks these victims, in this order:", json_object_get(sheet, "searches"),
                  "victims", word_victim);
    write_numbered(&paper, "Questions", sheet, "question");
    if (json_object_get(sheet, "steps")) {
        write_numbered(&paper, "Answers", sheet, "answer");
        write_steps(&paper, json_object_get(sheet, "steps"));
    }
}
