# Run by CPack on the staged files: what Debian asks for beyond a plain install.
set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)
set(documents ${share}/doc/attnlab)

# Debian keeps one copy of the GPL, to which the copyright file points.
file(REMOVE ${documents}/LICENSE)

# These header-only libraries are compiled into the program, so their notices go with it.
foreach(package libcli11-dev libeigen3-dev libfast-float-dev nlohmann-json3-dev)
    configure_file(/usr/share/doc/${package}/copyright ${documents}/licences/${package}.txt
        COPYONLY NO_SOURCE_PERMISSIONS)
endforeach()

string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${documents}/changelog "\
attnlab (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * Built from the source of version ${CPACK_PACKAGE_VERSION}.
  * The changes and upgrade steps are in manual/changelog.md.

 -- ${CPACK_PACKAGE_CONTACT}  ${date}
")
file(CHMOD ${documents}/changelog PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
execute_process(COMMAND gzip -9n ${documents}/changelog ${share}/man/man1/attnlab.1 COMMAND_ERROR_IS_FATAL ANY)
