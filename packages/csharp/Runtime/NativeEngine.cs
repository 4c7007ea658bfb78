#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Leadshot
{
    /// <summary>An engine in this process: the C library, whose header documents these functions.</summary>
    /// <remarks>
    /// For IL2CPP's sake, only numbers, pointers and bytes cross, and nothing calls back. As a SafeHandle,
    /// the engine outlives any call that another thread is still making.
    /// </remarks>
    sealed class NativeEngine : SafeHandle
    {
#if UNITY_IOS && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "leadshot_c";
#endif
        const int JsonEncoding = 1;

        public NativeEngine(Json? ceilings) : base(IntPtr.Zero, ownsHandle: true)
        {
            Bytes error;
            try
            {
                // The marshaller would need reflection to return a SafeHandle.
                SetHandle(leadshot_new_with(CString(ceilings?.ToString() ?? "{}"), out error));
            }
            catch (DllNotFoundException cause)
            {
                throw new DllNotFoundException(
                    "To run in process, leadshot needs its C library, leadshot_c, for this platform. " +
                    "Use a package that packages/release.sh has built, or give a server's address.", cause);
            }
            if (IsInvalid) throw new ArgumentException(Take(error));
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        public Reply Call(string method, string request)
        {
            byte[] bytes = Encoding.UTF8.GetBytes(request);
            int status = leadshot_call(this, CString(method), JsonEncoding, bytes, (UIntPtr)bytes.Length, out Bytes reply);
            Json body = Json.Parse(Take(reply));
            return status == 0 ? new Reply(body) : new Reply(new RequestError(body));
        }

        public void Load(string fileName, byte[] data)
        {
            int status = leadshot_load(this, CString(fileName), data, (UIntPtr)data.Length, out Bytes error);
            if (status != 0) throw new CallException(new RequestError((StatusCode)status, Take(error)));
        }

        protected override bool ReleaseHandle()
        {
            leadshot_free(handle);
            return true;
        }

        // C would take a zero for the text's end.
        static byte[] CString(string text) => Encoding.UTF8.GetBytes(text.Replace('\0', '?') + "\0");

        static string Take(Bytes bytes)
        {
            try
            {
                byte[] text = new byte[checked((int)bytes.Length)];
                if (text.Length > 0) Marshal.Copy(bytes.Data, text, 0, text.Length);
                return Encoding.UTF8.GetString(text);
            }
            finally
            {
                leadshot_bytes_free(bytes);
            }
        }

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        static extern IntPtr leadshot_new_with(byte[] ceilings, out Bytes error);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        static extern void leadshot_free(IntPtr engine);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        static extern int leadshot_call(NativeEngine engine, byte[] method, int encoding, byte[] request, UIntPtr length, out Bytes reply);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        static extern int leadshot_load(NativeEngine engine, byte[] fileName, byte[] data, UIntPtr length, out Bytes error);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        static extern void leadshot_bytes_free(Bytes bytes);

        [StructLayout(LayoutKind.Sequential)]
        readonly struct Bytes
        {
            public readonly IntPtr Data;
            public readonly UIntPtr Length;
        }
    }
}
