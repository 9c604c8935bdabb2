/* gmpscope lessons */
#include <string.h>
#include <unistd.h>

#include "app/commands/subcommand.h"
#include "app/lessons/library.h"

Status lessons_main(const Options *options)
{
    (void)options;
    Library library = library_list();
    for (size_t i = 0; i < library.count; i++) {
        const Lesson *lesson = &library.lessons[i];
        /* A script may run every name that it is given, in lockstep and with no Go. */
        if (lesson->is_go && !isatty(STDOUT_FILENO))
            continue;
        char buffer[MAX_TEXT];
        Text name = TEXT_IN(buffer);
        text_add_printable(&name, lesson->name, strlen(lesson->name));
        printf("%-11s  %s%s\n", buffer, lesson->title, lesson->path ? " (yours)" : "");
    }
    library_free(&library);
    return STATUS_FINE;
}
