// The names of formats/wav, as hosts of the sound library spell them.
#pragma once

#include "formats/wav/wav.hpp"

namespace tetrachord::sound {

using tetrachord::Clip;
using tetrachord::decode_wav;
using tetrachord::encode_wav;
using tetrachord::max_wav_bytes;
using tetrachord::SampleFormat;

}  // namespace tetrachord::sound
