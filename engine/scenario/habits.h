/* What people who know Go write in a scenario out of habit, and what to write instead. */
#pragma once

/* Advice for a line that starts with this word, which is no statement or keyword; or NULL. */
const char *habit_advice(const char *word);

/* The keyword that another language's word stands for, or else the word. */
const char *habit_keyword(const char *word);
