// The program's commands, a file for each.
#ifndef COMMANDS_H
#define COMMANDS_H

#include "options.h"

extern const command bake_command, convert_command, info_command, path_command, simulate_command;

#endif
