// The feedback mode of the shell. The built-in modes truncate values at 80 or 1,000 characters,
// and they cannot be copied here, because jshell defines them only after it has read this file.
/set mode quadrille -command
/set prompt quadrille "\nquadrille> " "      ...> "
/set truncation quadrille 20000
/set format quadrille pre "|  "
/set format quadrille post "%n"
/set format quadrille errorpre "|  "
/set format quadrille errorpost "%n"
/set format quadrille errorline "%n|      {err}"
/set format quadrille needs "{errors}"
/set format quadrille needs "{unresolved} to be declared{errors}" unresolved1,unresolved2
/set format quadrille display "{name} ==> {value}%n" expression,varvalue,assignment,varinit,vardecl-ok-primary
/set format quadrille display "|  declared {name}%n" class,interface,enum,annotation,record,method-ok-primary
/set format quadrille display "|  {name} cannot be used yet: it needs{needs}%n" defined,notdefined-primary
/set format quadrille display "|  {name} cannot be used yet: it needs{needs}%n" used
/set format quadrille display "|  {name} is now null, because a declaration that it depends on was replaced%n" replaced-vardecl,varinit-ok-update
/set format quadrille display "|  dropped {name}%n" dropped-primary
