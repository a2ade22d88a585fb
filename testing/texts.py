"""Text that a spreadsheet, a page or a shell would act on, if it got the chance."""

HOSTILE = "=1+1 <b>x</b> </script> $(id)"
