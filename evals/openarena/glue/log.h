/* The match's log, which tools/report.py reads. A line's first word is its kind. */
#pragma once

#include "aims.h"

void OpenLog(const char *path);

/* S: a shot that has ended. */
void LogShot(const shot_t *shot);

/* T: a call's time, if it had requests. E: its error, unless that is empty. */
void LogCall(int requests, double milliseconds, const char *error);

/* J: the degrees that the aim has moved, if it had the same enemy in the last frame. */
void LogTurn(const aimer_t *aimer, const bot_state_t *bot);

/* END: the match ran its full time. */
void LogEnd(void);

/* A monotonic wall clock, to time calls. */
double Milliseconds(void);
