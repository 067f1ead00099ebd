tetrachord_library(physics
    SOURCES world.cpp
            collision/broad_phase.cpp collision/collider.cpp collision/convex.cpp collision/gjk.cpp
            collision/manifold.cpp collision/manifold_cache.cpp collision/narrow_phase.cpp collision/probes.cpp
            rigid/body.cpp rigid/contact_constraint.cpp rigid/contact_events.cpp rigid/contact_graph.cpp
            rigid/contact_pair.cpp rigid/contact_solver.cpp rigid/friction.cpp rigid/gauss_seidel.cpp
            rigid/impact_solver.cpp rigid/islands.cpp rigid/refinement.cpp rigid/restitution.cpp rigid/stepper.cpp
            rigid/support_sweep.cpp rigid/time_of_impact.cpp
    PUBLIC tetrachord_base
    PRIVATE tetrachord_field)

tetrachord_add_folders(.)
