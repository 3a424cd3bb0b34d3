test_module(scene_suite SOURCES gameplay.cpp DEPENDS kit warren::scene)
warren_test(scene_test SOURCES scene_test.cpp LIBRARIES scene_suite)
