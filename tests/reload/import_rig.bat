@rem As import_rig.sh.
@type %1
@exit 1
