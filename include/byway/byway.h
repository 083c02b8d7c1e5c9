// Byway: navmesh baking, exactly shortest paths, and crowds. This header includes the whole API.
#ifndef BYWAY_BYWAY_H
#define BYWAY_BYWAY_H

#include "bake.h"
#include "base.h"
#include "best_vertex.h"
#include "crowd.h"
#include "draw.h"
#include "edit.h"
#include "flock.h"
#include "graph.h"
#include "index.h"
#include "io.h"
#include "mang.h"
#include "mesh.h"
#include "path.h"
#include "probe.h"
#include "profile.h"
#include "queue.h"
#include "record.h"
#include "request.h"
#include "tiles.h"

#endif
