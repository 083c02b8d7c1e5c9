// The program's commands.
#ifndef COMMANDS_H
#define COMMANDS_H

#include "options.h"

extern const command bake_command, convert_command, info_command, path_command, simulate_command;
extern const command nearest_command, height_command, connected_command, ray_command, slide_command, wall_command,
    pick_command, random_command, polygons_command, border_command;

// In the order of the help, and ending with NULL.
extern const command *const commands[];

#endif
