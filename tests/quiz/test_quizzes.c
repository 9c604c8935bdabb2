/* The quizzes that are built in. */
#include "tests/support/test.h"

#include "app/lessons/playlist.h"
#include "app/quiz/sheet.h"
#include "engine/base/version.h"

/* Each was worked on paper, from the sheet for its id. Homework that has been handed out depends
 * on them: a change here needs a new version. */
static const struct {
    const char *name, *id, *answers;
} QUIZZES[] = {
    {"quiz-order", "s4471902", "G6|G4, G5, G6, G2, G3, G1|18ms|31ms|38ms|"},
    {"quiz-global", "B00731",
     "(G2, G3 and G6), (G4, G5 and G9), (G7, G8 and G12)|"
     "G2, G10, G11, G3, G13, G6, G5, G4, G9, G8, G7, G12, G1|14ms|33ms|52ms|"},
    {"quiz-chan", "s4471902",
     "G4 at 5ms|9ms, 12ms, 29ms, 40ms, 42ms, 55ms, 75ms, 77ms, 89ms|"
     "G4 at 20ms, G2 at 46ms, G3 at 85ms, G1 at 89ms|"},
    {"quiz-steal", "s4471902",
     "G2, G3, G4, G5, G6 and G7|P1 at 500µs, P1 at 14.5ms|"
     "G7, G1, G2, G3, G8, G4, G5, G6, G9, G12, G11, G13, G10|31.5ms|"},
    {"quiz-dice", "s4471902",
     "G2, G3, G4, G5 and G6|P1 at 1.5ms, P1 at 28.5ms, P1 at 38.5ms|"
     "G6, G2, G3, G4, G5, G8, G1, G7, G9, G10|43.5ms|"},
};

static json_t *sheet_for(const char *name, const char *id, bool answers)
{
    char set[MAX_NAME];
    (void)snprintf(set, sizeof set, "seed=%s", id);
    Playlist playlist;
    Problem problem;
    json_t *sheet = NULL;
    if (playlist_load(&playlist, &name, 1, &(Options){.sets = {(const char *[]){set}, 1}},
                      &problem))
        sheet = sheet_make(playlist.runs[0], 0, answers, &problem);
    if (!sheet)
        fail_msg("%s for %s: %s", name, id, problem.message);
    playlist_free(&playlist);
    return sheet;
}

static void answers_for(const char *name, const char *id, char answers[MAX_TEXT])
{
    json_t *sheet = sheet_for(name, id, true);
    const json_t *questions = json_object_get(sheet, "questions");
    Text text = text_in(answers, MAX_TEXT);
    for (size_t i = 0; i < json_array_size(questions); i++)
        text_addf(&text, "%s|",
                  json_string_value(json_object_get(json_array_get(questions, i), "answer")));
    json_decref(sheet);
}

TEST(each_quiz_gives_the_answers_that_were_worked_on_paper)
{
    for (size_t i = 0; i < COUNT_OF(QUIZZES); i++) {
        char answers[MAX_TEXT];
        answers_for(QUIZZES[i].name, QUIZZES[i].id, answers);
        assert_string_equal(answers, QUIZZES[i].answers);
    }
}

TEST(a_class_of_120_gets_at_least_100_different_sets_of_answers)
{
    enum { CLASS = 120 };
    static const char *const prefixes[] = {"", "s20260"};
    static char answers[CLASS][MAX_TEXT];
    for (size_t i = 0; i < COUNT_OF(QUIZZES) * COUNT_OF(prefixes); i++) {
        const char *name = QUIZZES[i / COUNT_OF(prefixes)].name;
        size_t different = 0;
        for (size_t student = 0; student < CLASS; student++) {
            char id[MAX_NAME];
            (void)snprintf(id, sizeof id, "%s%zu", prefixes[i % COUNT_OF(prefixes)], student + 1);
            answers_for(name, id, answers[student]);
            assert_null(strstr(answers[student], "none"));
            assert_null(strstr(answers[student], " more"));
            size_t first = 0;
            while (strcmp(answers[first], answers[student]) != 0)
                first++;
            different += first == student;
        }
        print_message("%-12s %zu\n", name, different);
        assert_in_range(different, 100, CLASS);
    }
}

TEST(a_sheet_fits_80_columns_names_its_version_and_holds_no_answer)
{
    for (size_t i = 0; i < COUNT_OF(QUIZZES); i++) {
        char *text = NULL;
        size_t size = 0;
        FILE *stream = open_memstream(&text, &size);
        json_t *sheet = sheet_for(QUIZZES[i].name, QUIZZES[i].id, false);
        sheet_write_text(stream, sheet, true);
        assert_int_equal(fclose(stream), 0);
        for (const char *line = text; *line; line = strchr(line, '\n') + 1)
            assert_in_range(strcspn(line, "\n"), 0, 80);
        assert_non_null(strstr(text, "gmpscope " GMPSCOPE_VERSION));
        assert_non_null(strstr(text, QUIZZES[i].id));
        assert_null(strcasestr(text, "answer"));
        assert_null(strchr(text, '{'));
        free(text);
        json_decref(sheet);
    }
}
