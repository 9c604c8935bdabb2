#include "views/frame/frame.h"

int32_t claims_fit(Claim *claims, size_t count, int32_t room)
{
    for (;;) {
        int32_t width = 0;
        Claim *least = NULL;
        for (size_t i = 0; i < count; i++) {
            if (claims[i].rank == 0)
                continue;
            width += claims[i].width;
            if (!least || claims[i].rank < least->rank)
                least = &claims[i];
        }
        if (width <= room || !least)
            return width;
        least->rank = 0;
    }
}
