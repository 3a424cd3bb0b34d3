test_module(scene_suite SOURCES gameplay.cpp DEPENDS kit warren::scene)
warren_test(scene_test SOURCES lifetime_test.cpp new_matrices_test.cpp scene_test.cpp stillness_test.cpp
            LIBRARIES scene_suite warren::save)
