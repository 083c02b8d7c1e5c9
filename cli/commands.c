#include "commands.h"

const command *const commands[] = {&bake_command,     &convert_command,  &info_command,   &path_command,
                                   &simulate_command, &nearest_command,  &height_command, &connected_command,
                                   &ray_command,      &slide_command,    &wall_command,   &pick_command,
                                   &random_command,   &polygons_command, &border_command, NULL};
