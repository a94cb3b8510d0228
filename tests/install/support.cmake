# Runs a command, which must succeed, and sets `output`.
function(run)
    execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output ERROR_VARIABLE errors RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
        message(FATAL_ERROR "${ARGN} ended with ${status}:\n${output}${errors}")
    endif()
    return(PROPAGATE output)
endfunction()

function(expect_in text part)
    string(FIND "${text}" "${part}" position)
    if(position EQUAL -1)
        message(FATAL_ERROR "expected\n${part}\nin\n${text}")
    endif()
endfunction()

# Installs a component in one folder, moves it to another, and sets `prefix` to that.
function(install_and_move component)
    set(prefix "${SCRATCH}/moved here")
    file(REMOVE_RECURSE ${SCRATCH})
    run(${CMAKE_COMMAND} --install ${BUILD} --config ${CONFIG} --component ${component} --prefix ${SCRATCH}/first)
    file(RENAME ${SCRATCH}/first ${prefix})
    return(PROPAGATE prefix)
endfunction()
