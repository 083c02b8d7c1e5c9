// The system's steady clock. Only budgets that the user gives in time may read it.
#ifndef BWI_CLOCK_H
#define BWI_CLOCK_H

// Seconds since some moment in the past.
double bwi_seconds(void);

#endif
